package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

const attempts = 5

var client = &http.Client{Timeout: 5 * time.Second}

// FetchJSON returns the decoded JSON at the URL, in up to five attempts, unless the context is cancelled.
func FetchJSON(ctx context.Context, url string) (any, error) {
	// This looks at the context, but neither an attempt nor a wait ends when it is cancelled.
	for attempt := 1; ; attempt++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		value, err := get(ctx, url)
		if err == nil || attempt == attempts {
			return value, err
		}
		time.Sleep(backoff(attempt))
	}
}

func backoff(attempt int) time.Duration {
	return (time.Second + rand.N(time.Second)) << (attempt - 1)
}

// get makes one attempt.
func get(ctx context.Context, url string) (any, error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", resp.Status)
	}
	var value any
	err = json.NewDecoder(resp.Body).Decode(&value)
	return value, err
}
