// check: doubles_each_wait
// message: only 1 ns after

package solution

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"slices"
	"time"
)

func Backoff(n int, base, cap time.Duration) time.Duration {
	return time.Duration(math.Min(base.Seconds()*math.Pow(2, float64(n)), cap.Seconds()))
}

func Fetch(_ context.Context, url string, attempts int, base, cap time.Duration) (value any, err error) {
	client := http.Client{Timeout: 10 * time.Second}
	for n := range attempts {
		if n > 0 {
			time.Sleep(Backoff(n-1, base, cap))
		}
		var resp *http.Response
		if resp, err = client.Get(url); err != nil {
			continue
		}
		if resp.StatusCode == 200 {
			err = json.NewDecoder(resp.Body).Decode(&value)
		} else {
			err = errors.New(resp.Status)
		}
		resp.Body.Close()
		if err == nil || !slices.Contains([]int{200, 408, 429, 500, 502, 503, 504}, resp.StatusCode) {
			break
		}
	}
	return value, err
}
