package solution

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"slices"
	"time"
)

func Backoff(n int, base, cap time.Duration) time.Duration {
	return time.Duration(math.Min(float64(base)*math.Pow(2, float64(n)), float64(cap)))
}

func Fetch(ctx context.Context, url string, attempts int, base, cap time.Duration) (value any, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Timeout: 10 * time.Second}
	for n := range attempts {
		if n > 0 {
			time.Sleep(Backoff(n-1, base, cap))
		}
		var resp *http.Response
		if resp, err = client.Do(req); err != nil {
			if isPermanent(req, resp, err) {
				break
			}
			continue
		}
		if resp.StatusCode == 200 {
			err = json.NewDecoder(resp.Body).Decode(&value)
		} else {
			err = errors.New(resp.Status)
		}
		resp.Body.Close()
		if err == nil || !slices.Contains([]int{200, 408, 429, 500, 502, 503, 504}, resp.StatusCode) {
			break
		}
	}
	return value, err
}

// isPermanent reports whether a retry cannot fix this error from client.Do.
func isPermanent(req *http.Request, resp *http.Response, err error) bool {
	var badCertificate *tls.CertificateVerificationError
	wrongURL := req.URL.Host == "" || (req.URL.Scheme != "http" && req.URL.Scheme != "https")
	tooManyRedirects := resp != nil // Only in this case does Do return both a response and an error.
	return errors.As(err, &badCertificate) || wrongURL || tooManyRedirects
}
