package solution

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

func FetchJSON(ctx context.Context, url string, limit time.Duration) (any, error) {
	deadline := time.Now().Add(limit)
	for time.Now().Before(deadline) {
		client := http.Client{Timeout: min(5*time.Second, time.Until(deadline))}
		if resp, err := client.Get(url); err == nil {
			body, err := io.ReadAll(resp.Body)
			resp.Body.Close()
			if resp.StatusCode != 200 && resp.StatusCode != 503 {
				return nil, errors.New(resp.Status)
			}
			if resp.StatusCode == 200 && err == nil {
				var value any
				err = json.Unmarshal(body, &value)
				return value, err
			}
		}
		if time.Until(deadline) <= time.Second {
			break
		}
		time.Sleep(time.Second)
	}
	return nil, fmt.Errorf("no answer in %v: %w", limit, context.DeadlineExceeded)
}
