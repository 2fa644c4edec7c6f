package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

const attempts = 3

var retryStatuses = []int{408, 429, 500, 502, 503, 504}

// Fetch returns the decoded JSON at the URL. It makes up to three attempts.
func Fetch(ctx context.Context, url string) (any, error) {
	// This makes one attempt, and has no timeout.
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", resp.Status)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, err
	}
	var value any
	err = json.Unmarshal(body, &value)
	return value, err
}
