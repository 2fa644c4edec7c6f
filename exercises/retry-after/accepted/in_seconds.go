package solution

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"
)

func secondsAsked(value string) float64 {
	if seconds, err := strconv.Atoi(value); err == nil || errors.Is(err, strconv.ErrRange) {
		return float64(seconds)
	}
	for _, layout := range []string{time.RFC1123, time.RFC850, time.ANSIC} {
		if date, err := time.Parse(layout, value); err == nil {
			return time.Until(date).Seconds()
		}
	}
	return 0
}

func Fetch(_ context.Context, url string) (value any, err error) {
	client := http.Client{Timeout: 10 * time.Second}
	for left := 2; ; left-- {
		resp, err := client.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode == 200 {
			defer resp.Body.Close()
			err = json.NewDecoder(resp.Body).Decode(&value)
			return value, err
		}
		resp.Body.Close()
		seconds := max(1, secondsAsked(resp.Header.Get("Retry-After")))
		if left == 0 || seconds > 60 || resp.StatusCode != 429 && resp.StatusCode != 503 {
			return nil, errors.New(resp.Status)
		}
		time.Sleep(time.Duration(math.Ceil(seconds)) * time.Second)
	}
}
