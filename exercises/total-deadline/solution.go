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

var client = &http.Client{
	Timeout: 5 * time.Second,
	// Return a redirect as a status. Otherwise a loop of redirects would look like a network fault.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// FetchJSON returns the decoded JSON at the URL. After the time limit, its error wraps context.DeadlineExceeded.
func FetchJSON(ctx context.Context, url string, limit time.Duration) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	deadline, _ := ctx.Deadline()
	for {
		value, temporary, err := get(ctx, url)
		if !temporary {
			return value, err
		}
		wait := 500*time.Millisecond + rand.N(1500*time.Millisecond)
		// The context would end this wait too, but this way the caller gets the error sooner.
		if wait >= time.Until(deadline) {
			return nil, fmt.Errorf("%w after: %w", context.DeadlineExceeded, err)
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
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

// sleep waits, unless the context ends first.
func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// isTemporary says whether a retry can fix an error from client.Do. It cannot fix a wrong URL or a bad certificate.
func isTemporary(req *http.Request, err error) bool {
	var badCertificate *tls.CertificateVerificationError
	isHTTP := req.URL.Scheme == "http" || req.URL.Scheme == "https"
	return isHTTP && req.URL.Host != "" && !errors.As(err, &badCertificate)
}
