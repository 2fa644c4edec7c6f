package solution

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	attempts    = 3
	longestWait = 60 * time.Second
)

var client = &http.Client{Timeout: 5 * time.Second}

// waitAsked returns how long a Retry-After value asks us to wait, or 0 if it is unreadable or in the past.
func waitAsked(value string) time.Duration {
	// For a larger number, ParseUint returns the largest 32-bit value. That many seconds cannot overflow a Duration.
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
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
		asked := waitAsked(resp.Header.Get("Retry-After"))
		if !busy || attempt == attempts || asked > longestWait {
			return decode(resp)
		}
		resp.Body.Close()
		backoff := (time.Second/2 + rand.N(time.Second)) << (attempt - 1)
		if err := sleep(ctx, asked+backoff); err != nil {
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
