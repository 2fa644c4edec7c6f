package solution

import (
	"bytes"
	"context"
	cryptorand "crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

const attempts = 5

var client = &http.Client{
	Timeout: 5 * time.Second,
	// Do not follow a redirect. It could turn the POST into a GET, whose answer is not a receipt.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

var retryStatuses = []int{409, 429, 502, 503, 504}

// Pay charges the amount once, even if that takes several attempts, and returns the payment's id.
func Pay(ctx context.Context, url string, amount int64) (string, error) {
	body, err := json.Marshal(map[string]int64{"amount": amount})
	if err != nil {
		return "", err
	}
	// The key names the payment, so it is made once for each call.
	key := cryptorand.Text()
	for attempt := 1; ; attempt++ {
		id, temporary, err := post(ctx, url, key, body)
		if !temporary || attempt == attempts {
			return id, err
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After((time.Second/2 + rand.N(time.Second)) << (attempt - 1)):
		}
	}
}

// post makes one attempt. If it fails, temporary says whether a retry could succeed.
func post(ctx context.Context, url, key string, body []byte) (id string, temporary bool, err error) {
	// A reader can be read only once, so each attempt needs a new one.
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return "", false, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", key)
	resp, err := client.Do(req)
	if err != nil {
		return "", isTemporary(req, err), err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return "", slices.Contains(retryStatuses, resp.StatusCode), fmt.Errorf("the server answered %s", resp.Status)
	}
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		return "", true, fmt.Errorf("reading the receipt: %w", err)
	}
	var receipt struct {
		ID string `json:"id"`
	}
	err = json.Unmarshal(answer, &receipt)
	return receipt.ID, false, err
}

// isTemporary says whether a retry can fix an error from client.Do. It cannot fix a wrong URL or a bad certificate.
func isTemporary(req *http.Request, err error) bool {
	var badCertificate *tls.CertificateVerificationError
	isHTTP := req.URL.Scheme == "http" || req.URL.Scheme == "https"
	return isHTTP && req.URL.Host != "" && !errors.As(err, &badCertificate)
}
