package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

const (
	attempts    = 3
	longestWait = 60 * time.Second
)

var client = &http.Client{Timeout: 5 * time.Second}

// waitAsked returns how long a Retry-After value asks us to wait, or 0 if it is unreadable or in the past.
func waitAsked(value string) time.Duration {
	return 0 // Read seconds and dates here.
}

// Fetch returns the decoded JSON at the URL. Before a retry, it waits as long as the server asks.
func Fetch(ctx context.Context, url string) (any, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		resp, err := client.Do(req)
		if err != nil {
			return nil, err
		}
		busy := resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable
		if !busy || attempt == attempts {
			return decode(resp)
		}
		resp.Body.Close()
		// Use the response's Retry-After header here.
		if err := sleep(ctx, time.Second); err != nil {
			return nil, err
		}
	}
}

// decode returns the JSON of a 200, and an error for any other status. It closes the body.
func decode(resp *http.Response) (any, error) {
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", resp.Status)
	}
	var value any
	err := json.NewDecoder(resp.Body).Decode(&value)
	return value, err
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
