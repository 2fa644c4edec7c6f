// check: a_context_ends_the_attempt
// message: NewRequestWithContext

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

func FetchJSON(ctx context.Context, url string) (any, error) {
	for attempt := 1; ; attempt++ {
		value, err := get(ctx, url)
		if err == nil || attempt == attempts {
			return value, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(backoff(attempt)):
		}
	}
}

func backoff(attempt int) time.Duration {
	return (time.Second + rand.N(time.Second)) << (attempt - 1)
}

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
