package solution

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

func Pay(ctx context.Context, url string, amount int64) (string, error) {
	client := http.Client{
		Timeout:       10 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	req, err := http.NewRequestWithContext(ctx, "POST", url, strings.NewReader(fmt.Sprintf(`{"amount": %d}`, amount)))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", rand.Text())
	for n := range 5 {
		time.Sleep(time.Duration(n) * time.Second)
		req := req.Clone(ctx)
		req.Body, _ = req.GetBody()
		var resp *http.Response
		if resp, err = client.Do(req); isPermanent(err) {
			return "", err
		} else if err != nil {
			continue
		}
		var receipt struct{ ID string }
		if resp.StatusCode == 201 {
			err = json.NewDecoder(resp.Body).Decode(&receipt)
		} else {
			err = errors.New(resp.Status)
		}
		resp.Body.Close()
		if err == nil || !slices.Contains([]int{201, 409, 429, 502, 503, 504}, resp.StatusCode) {
			return receipt.ID, err
		}
	}
	return "", err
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
