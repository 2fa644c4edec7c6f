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

var (
	client       = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	errTemporary = errors.New("a temporary fault")
)

func FetchJSON(ctx context.Context, url string) (value any, err error) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for range 5 {
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("fetching %s: %w", url, context.Cause(ctx))
		}
		if value, err = get(ctx, url); !errors.Is(err, errTemporary) {
			return value, err
		}
		timer.Reset(time.Second)
	}
	return nil, fmt.Errorf("giving up: %w", err)
}

func get(ctx context.Context, url string) (value any, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, "GET", url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if isPermanent(err) {
		return nil, err
	} else if err != nil {
		return nil, errors.Join(errTemporary, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, errors.Join(errTemporary, err)
	}
	if resp.StatusCode == http.StatusServiceUnavailable {
		return nil, fmt.Errorf("%w: %s", errTemporary, resp.Status)
	} else if resp.StatusCode != http.StatusOK {
		return nil, errors.New(resp.Status)
	}
	err = json.Unmarshal(body, &value)
	return value, err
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
