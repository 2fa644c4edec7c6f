package solution

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

func FetchJSON(ctx context.Context, url string, limit time.Duration) (any, error) {
	deadline := time.Now().Add(limit)
	for time.Now().Before(deadline) {
		client := http.Client{Timeout: min(5*time.Second, time.Until(deadline))}
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		if resp, err := client.Get(url); isPermanent(err) {
			return nil, err
		} else if err == nil {
			body, err := io.ReadAll(resp.Body)
			resp.Body.Close()
			if resp.StatusCode != 200 && resp.StatusCode != 503 {
				return nil, errors.New(resp.Status)
			}
			if resp.StatusCode == 200 && err == nil {
				var value any
				err = json.Unmarshal(body, &value)
				return value, err
			}
		}
		if time.Until(deadline) <= time.Second {
			break
		}
		time.Sleep(time.Second)
	}
	return nil, fmt.Errorf("no answer in %v: %w", limit, context.DeadlineExceeded)
}

func isPermanent(err error) bool {
	var failed *url.Error
	var badCertificate *tls.CertificateVerificationError
	if !errors.As(err, &failed) {
		return false
	}
	address, _ := url.Parse(failed.URL)
	return address == nil || address.Host == "" || errors.As(err, &badCertificate)
}
