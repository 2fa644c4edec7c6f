package solution

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

const attempts = 5

var client = &http.Client{
	Timeout: 5 * time.Second,
	// Return a redirect as a status. Otherwise a loop of redirects would look like a network fault.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// FetchJSON returns the decoded JSON at the URL, in up to five attempts, unless the context is cancelled.
func FetchJSON(ctx context.Context, url string) (any, error) {
	// This checks the context, but a cancellation does not end an attempt or a wait that has started.
	for attempt := 1; ; attempt++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		value, temporary, err := get(ctx, url)
		if !temporary || attempt == attempts {
			return value, err
		}
		time.Sleep(backoff(attempt))
	}
}

func backoff(attempt int) time.Duration {
	return (time.Second + rand.N(time.Second)) << (attempt - 1)
}

// get makes one attempt. If it fails, temporary says whether a retry could succeed.
func get(ctx context.Context, url string) (value any, temporary bool, err error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return nil, false, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, isTemporary(req, err), err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, resp.StatusCode == http.StatusServiceUnavailable, fmt.Errorf("the server answered %s", resp.Status)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, true, fmt.Errorf("reading the body: %w", err)
	}
	err = json.Unmarshal(body, &value)
	return value, false, err
}

// isTemporary says whether a retry can fix an error from client.Do. It cannot fix a wrong URL or a bad certificate.
func isTemporary(req *http.Request, err error) bool {
	var badCertificate *tls.CertificateVerificationError
	isHTTP := req.URL.Scheme == "http" || req.URL.Scheme == "https"
	return isHTTP && req.URL.Host != "" && !errors.As(err, &badCertificate)
}
