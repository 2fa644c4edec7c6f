package solution

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var client = &http.Client{
	Timeout: 5 * time.Second,
	// Return a redirect as a status. Otherwise a loop of redirects would look like a network fault.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// FetchJSON returns the decoded JSON at the URL. After the time limit, its error wraps context.DeadlineExceeded.
func FetchJSON(ctx context.Context, url string, limit time.Duration) (any, error) {
	// This loop retries the right faults, but it has no time limit. Give it a deadline.
	for {
		value, temporary, err := get(ctx, url)
		if !temporary {
			return value, err
		}
		time.Sleep(time.Second)
	}
}

// get makes one attempt. If it fails, temporary says whether a retry could succeed.
func get(ctx context.Context, url string) (value any, temporary bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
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
