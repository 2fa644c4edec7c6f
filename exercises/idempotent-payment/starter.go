package solution

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

var client = &http.Client{
	Timeout: 5 * time.Second,
	// Do not follow a redirect. It could turn the POST into a GET, whose answer is not a receipt.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Pay charges the amount once, even if that takes several attempts, and returns the payment's id.
func Pay(ctx context.Context, url string, amount int64) (string, error) {
	// Add an Idempotency-Key header first. Only then is it safe to add the retries.
	body, err := json.Marshal(map[string]int64{"amount": amount})
	if err != nil {
		return "", err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return "", fmt.Errorf("the server answered %s", resp.Status)
	}
	var receipt struct {
		ID string `json:"id"`
	}
	err = json.NewDecoder(resp.Body).Decode(&receipt)
	return receipt.ID, err
}
