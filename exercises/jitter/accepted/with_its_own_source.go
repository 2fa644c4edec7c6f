package solution

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"math"
	"math/rand"
	"net/http"
	"slices"
	"time"
)

func Fetch(ctx context.Context, url string) (value any, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Timeout: 10 * time.Second}
	random := rand.New(rand.NewSource(time.Now().UnixNano()))
	for n := range 8 {
		if n > 0 {
			seconds := math.Min(30, math.Pow(2, float64(n-1))) * (0.5 + random.Float64())
			time.Sleep(time.Duration(seconds * float64(time.Second)))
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
