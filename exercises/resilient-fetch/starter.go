package solution

import (
	"context"
	"encoding/json"
	"net/http"
)

// FetchJSON sends a GET and returns the decoded JSON of a 200.
func FetchJSON(ctx context.Context, url string) (any, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var value any
	err = json.NewDecoder(resp.Body).Decode(&value)
	return value, err
}
