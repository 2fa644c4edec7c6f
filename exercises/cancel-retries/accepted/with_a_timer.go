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

func FetchJSON(ctx context.Context, url string) (value any, err error) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for range 5 {
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("fetching %s: %w", url, context.Cause(ctx))
		}
		if value, err = get(ctx, url); err == nil {
			return value, nil
		}
		timer.Reset(time.Second)
	}
	return nil, fmt.Errorf("giving up: %w", err)
}

func get(ctx context.Context, url string) (value any, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, "GET", url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= 400 {
		return nil, errors.New(resp.Status)
	}
	err = json.Unmarshal(body, &value)
	return value, err
}
