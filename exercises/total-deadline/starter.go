package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Second}

// FetchJSON returns the decoded JSON at the URL. When the limit is up, its error wraps context.DeadlineExceeded.
func FetchJSON(ctx context.Context, url string, limit time.Duration) (any, error) {
	// This loop retries the right faults, but for ever. Give it a deadline.
	for {
		value, transient, err := get(ctx, url)
		if !transient {
			return value, err
		}
		time.Sleep(time.Second)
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
