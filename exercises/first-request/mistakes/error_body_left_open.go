// check: closes_every_body
// message: Close the body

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
	if resp.StatusCode >= 400 {
		return 0, errors.New(resp.Status)
	}
	defer resp.Body.Close()
	var answer struct{ Stock int }
	err = json.NewDecoder(resp.Body).Decode(&answer)
	return answer.Stock, err
}
