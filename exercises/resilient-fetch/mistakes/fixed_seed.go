// check: spreads_a_crowd
// message: reached the server together

package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	attempts    = 5
	longestWait = 60 * time.Second
)

var (
	client        = &http.Client{Timeout: 10 * time.Second}
	jitter        = rand.New(rand.NewPCG(1, 2))
	retryStatuses = []int{408, 429, 500, 502, 503, 504}
)

func FetchJSON(ctx context.Context, url string) (any, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		var asked time.Duration
		resp, body, err := send(req)
		if err == nil && resp.StatusCode == http.StatusOK {
			var value any
			err := json.Unmarshal(body, &value)
			return value, err
		}
		if err == nil {
			err = fmt.Errorf("the server answered %s", resp.Status)
			asked = retryAfter(resp.Header.Get("Retry-After"))
			if !slices.Contains(retryStatuses, resp.StatusCode) || asked > longestWait {
				return nil, err
			}
		}
		if attempt == attempts {
			return nil, fmt.Errorf("gave up after %d attempts: %w", attempts, err)
		}
		backoff := time.Second << (attempt - 1)
		select {
		case <-time.After(asked + backoff/2 + time.Duration(jitter.Int64N(int64(backoff/2)))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func send(req *http.Request) (*http.Response, []byte, error) {
	resp, err := client.Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return resp, body, err
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, 86_400)) * time.Second // A Duration overflows at 292 years.
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
