package solution

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
)

func GetStock(_ context.Context, rawURL, item string) (int, error) {
	resp, err := http.Get(rawURL + "?item=" + url.QueryEscape(item))
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 400 {
		return 0, errors.New(resp.Status)
	}
	var answer map[string]any
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil {
		return 0, err
	}
	stock, ok := answer["stock"].(float64)
	if !ok {
		return 0, errors.New("the body has no stock")
	}
	return int(stock), nil
}
