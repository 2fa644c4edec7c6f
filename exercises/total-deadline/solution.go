package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Second}

// FetchJSON returns the decoded JSON at the URL. When the limit is up, its error wraps context.DeadlineExceeded.
func FetchJSON(ctx context.Context, url string, limit time.Duration) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	deadline, _ := ctx.Deadline()
	for {
		value, transient, err := get(ctx, url)
		if !transient {
			return value, err
		}
		wait := 500*time.Millisecond + rand.N(1500*time.Millisecond)
		// The context would end this wait too, but the caller can have the bad news sooner.
		if wait >= time.Until(deadline) {
			return nil, fmt.Errorf("%w after: %w", context.DeadlineExceeded, err)
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

// get makes one attempt. If it fails, transient says whether another is worth making.
func get(ctx context.Context, url string) (value any, transient bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, false, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, true, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, resp.StatusCode == http.StatusServiceUnavailable, fmt.Errorf("the server answered %s", resp.Status)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, true, fmt.Errorf("reading the body: %w", err)
	}
	err = json.Unmarshal(body, &value)
	return value, false, err
}

// sleep waits, unless the context ends first.
func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
