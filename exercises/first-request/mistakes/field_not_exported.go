// check: returns_the_stock
// message: capital letter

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
	var answer struct{ stock int }
	err = json.NewDecoder(resp.Body).Decode(&answer)
	return answer.stock, err
}
