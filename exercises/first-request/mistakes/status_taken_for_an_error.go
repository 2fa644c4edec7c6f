// check: raises_on_an_error_status
// message: An error status is not an error to net/http

package solution

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
)

func GetStock(_ context.Context, rawURL, item string) (int, error) {
	resp, err := http.Get(rawURL + "?item=" + url.QueryEscape(item))
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	var answer struct{ Stock int }
	err = json.NewDecoder(resp.Body).Decode(&answer)
	return answer.Stock, err
}
