// check: retries_a_503
// message: after a 503

package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

const attempts = 3

var (
	client = &http.Client{Timeout: 5 * time.Second}
)

func Fetch(ctx context.Context, url string) (any, error) {
	for attempt := 1; ; attempt++ {
		value, transient, err := get(ctx, url)
		if !transient || attempt == attempts {
			return value, err
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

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
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, true, fmt.Errorf("reading the body: %w", err)
	}
	err = json.Unmarshal(body, &value)
	return value, false, err
}
