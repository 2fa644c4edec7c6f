package solution

import (
	"bytes"
	"context"
	cryptorand "crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

const attempts = 5

var client = &http.Client{Timeout: 5 * time.Second}

var retryStatuses = []int{409, 429, 502, 503, 504}

// Pay charges the amount once, however many attempts it takes, and returns the payment's id.
func Pay(ctx context.Context, url string, amount int64) (string, error) {
	body, err := json.Marshal(map[string]int64{"amount": amount})
	if err != nil {
		return "", err
	}
	// The key names the payment, so it is made once for each call.
	key := cryptorand.Text()
	for attempt := 1; ; attempt++ {
		id, transient, err := post(ctx, url, key, body)
		if !transient || attempt == attempts {
			return id, err
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After((time.Second/2 + rand.N(time.Second)) << (attempt - 1)):
		}
	}
}

// post makes one attempt. If it fails, transient says whether another is worth making.
func post(ctx context.Context, url, key string, body []byte) (id string, transient bool, err error) {
	// Sending a request uses up its reader, so each attempt has a new one.
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return "", false, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", key)
	resp, err := client.Do(req)
	if err != nil {
		return "", true, err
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
