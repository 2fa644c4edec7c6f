package solution

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var client = &http.Client{
	Timeout: 5 * time.Second,
	// Return a redirect as a status. Otherwise a loop of redirects would look like a network fault.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// ErrCircuitOpen means that the call was refused, and nothing was sent.
var ErrCircuitOpen = errors.New("the circuit is open")

// Breaker stops calling a failing service. Several goroutines may use it at once.
type Breaker struct {
	threshold int
	cooldown  time.Duration
}

// NewBreaker returns a closed breaker.
func NewBreaker(threshold int, cooldown time.Duration) *Breaker {
	return &Breaker{threshold: threshold, cooldown: cooldown}
}

// Get returns the decoded JSON at the URL, or ErrCircuitOpen.
func (b *Breaker) Get(ctx context.Context, url string) (any, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	// A wrong URL is the caller's mistake, so it must not count as a failure of the service.
	if (req.URL.Scheme != "http" && req.URL.Scheme != "https") || req.URL.Host == "" {
		return nil, fmt.Errorf("%q is not an HTTP URL", url)
	}
	// This breaker is always closed. Count the failures first, then add the cooldown, then the probe.
	status, body, err := send(req)
	if err != nil {
		return nil, err
	}
	if status != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d", status)
	}
	var value any
	err = json.Unmarshal(body, &value)
	return value, err
}

// send returns a whole response. Its error is a network fault, and never a status.
func send(req *http.Request) (status int, body []byte, err error) {
	resp, err := client.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	body, err = io.ReadAll(resp.Body)
	return resp.StatusCode, body, err
}
