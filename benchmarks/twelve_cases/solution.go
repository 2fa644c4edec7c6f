package solution

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Second}

func Fetch(ctx context.Context, url string) (value any, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	for attempt := range 5 {
		least := 0
		if resp, err := client.Do(req); err == nil {
			defer resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				err := json.NewDecoder(resp.Body).Decode(&value)
				return value, err
			} else if !slices.Contains([]int{429, 500, 502, 503}, resp.StatusCode) {
				return nil, errors.New(resp.Status)
			}
			least, _ = strconv.Atoi(resp.Header.Get("Retry-After"))
		}
		if attempt < 4 {
			time.Sleep(time.Duration(least)*time.Second + (time.Second/2+rand.N(time.Second))<<attempt)
		}
	}
	return nil, errors.New("gave up")
}
