// check: spreads_a_crowd
// message: Apply the cap first

package solution

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand"
	"net/http"
	"slices"
	"time"
)

func Fetch(_ context.Context, url string) (value any, err error) {
	client := http.Client{Timeout: 10 * time.Second}
	random := rand.New(rand.NewSource(time.Now().UnixNano()))
	for n := range 8 {
		if n > 0 {
			seconds := math.Min(30, math.Pow(2, float64(n-1))*(0.5+random.Float64()))
			time.Sleep(time.Duration(seconds * float64(time.Second)))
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
