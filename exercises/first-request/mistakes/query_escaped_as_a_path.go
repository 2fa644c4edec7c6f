// check: encodes_the_query
// message: url.Values

package solution

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
)

func GetStock(_ context.Context, rawURL, item string) (int, error) {
	resp, err := http.Get(rawURL + "?item=" + url.PathEscape(item))
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 400 {
		return 0, errors.New(resp.Status)
	}
	var answer struct{ Stock int }
	err = json.NewDecoder(resp.Body).Decode(&answer)
	return answer.Stock, err
}
