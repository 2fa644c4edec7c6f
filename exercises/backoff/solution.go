package solution

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Second}

var retryStatuses = []int{408, 429, 500, 502, 503, 504}

// Backoff returns the wait before retry number n, counting from 0.
func Backoff(n int, base, cap time.Duration) time.Duration {
	// The doubling stops at the cap, long before a Duration would overflow.
	wait := base
	for ; n > 0 && wait < cap; n-- {
		wait *= 2
	}
	return min(wait, cap)
}

// Fetch returns the decoded JSON at the URL. It waits longer after each failed attempt.
func Fetch(ctx context.Context, url string, attempts int, base, cap time.Duration) (any, error) {
	for attempt := 1; ; attempt++ {
		value, transient, err := get(ctx, url)
		if !transient || attempt >= attempts {
			return value, err
		}
		if err := sleep(ctx, Backoff(attempt-1, base, cap)); err != nil {
			return nil, err
		}
	}
}

// get makes one attempt. If it fails, transient says whether the fault is temporary.
func get(ctx context.Context, url string) (value any, transient bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, false, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, !isPermanent(req, resp, err), err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, slices.Contains(retryStatuses, resp.StatusCode), fmt.Errorf("the server answered %s", resp.Status)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, true, fmt.Errorf("reading the body: %w", err)
	}
	err = json.Unmarshal(body, &value)
	return value, false, err
}

// sleep waits for the given time. It returns an error early if the context ends.
func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// isPermanent reports whether a retry cannot fix this error from client.Do.
func isPermanent(req *http.Request, resp *http.Response, err error) bool {
	var badCertificate *tls.CertificateVerificationError
	wrongURL := req.URL.Host == "" || (req.URL.Scheme != "http" && req.URL.Scheme != "https")
	tooManyRedirects := resp != nil // Only in this case does Do return both a response and an error.
	return errors.As(err, &badCertificate) || wrongURL || tooManyRedirects
}
