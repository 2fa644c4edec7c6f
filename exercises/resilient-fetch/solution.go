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
	"slices"
	"strconv"
	"time"
)

const (
	attempts    = 5
	longestWait = 60 * time.Second
)

var (
	client        = &http.Client{Timeout: 10 * time.Second}
	retryStatuses = []int{408, 429, 500, 502, 503, 504}
)

// FetchJSON sends a GET and returns the decoded JSON of a 200.
func FetchJSON(ctx context.Context, url string) (any, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		var asked time.Duration
		resp, err := client.Do(req)
		if err != nil && isPermanent(req, resp, err) {
			return nil, err
		}
		var body []byte
		if err == nil {
			// Read the whole body here, so that a body that is cut short counts as a network fault.
			body, err = io.ReadAll(resp.Body)
			resp.Body.Close()
		}
		if err == nil && resp.StatusCode == http.StatusOK {
			var value any
			err := json.Unmarshal(body, &value)
			return value, err
		}
		if err == nil {
			err = fmt.Errorf("the server answered %s", resp.Status)
			asked = retryAfter(resp.Header.Get("Retry-After"))
			if !slices.Contains(retryStatuses, resp.StatusCode) || asked > longestWait {
				return nil, err
			}
		}
		if attempt == attempts {
			return nil, fmt.Errorf("gave up after %d attempts: %w", attempts, err)
		}
		backoff := time.Second << (attempt - 1)
		select {
		case <-time.After(asked + backoff/2 + rand.N(backoff/2)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// retryAfter returns the wait that the header asks for, or 0 if it is missing, unreadable or in the past.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(min(seconds, 86_400)) * time.Second // A Duration overflows at 292 years.
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

// isPermanent reports whether a retry cannot fix this error from client.Do.
func isPermanent(req *http.Request, resp *http.Response, err error) bool {
	var badCertificate *tls.CertificateVerificationError
	wrongURL := req.URL.Host == "" || (req.URL.Scheme != "http" && req.URL.Scheme != "https")
	tooManyRedirects := resp != nil // Only in this case does Do return both a response and an error.
	return errors.As(err, &badCertificate) || wrongURL || tooManyRedirects
}
