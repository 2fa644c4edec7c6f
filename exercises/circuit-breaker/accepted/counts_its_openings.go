package solution

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

var ErrCircuitOpen = errors.New("the circuit is open")

var client = &http.Client{
	Timeout:       10 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type Breaker struct {
	sync.Mutex
	threshold, failures, openings int
	cooldown                      time.Duration
	until                         time.Time
	probing                       bool
}

func NewBreaker(threshold int, cooldown time.Duration) *Breaker {
	return &Breaker{threshold: threshold, cooldown: cooldown}
}

func (b *Breaker) Get(_ context.Context, url string) (value any, err error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil || req.URL.Host == "" {
		return nil, fmt.Errorf("%q is not a URL", url)
	}
	b.Lock()
	if b.probing || time.Now().Before(b.until) {
		b.Unlock()
		return nil, fmt.Errorf("GET %s: %w", url, ErrCircuitOpen)
	}
	b.probing = b.failures >= b.threshold
	openings, healthy := b.openings, false
	b.Unlock()
	defer func() {
		b.Lock()
		defer b.Unlock()
		if openings != b.openings {
			return
		}
		b.probing = false
		if healthy {
			b.failures = 0
		} else if b.failures++; b.failures >= b.threshold {
			b.until = time.Now().Add(b.cooldown)
			b.openings++
		}
	}()

	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	healthy = err == nil && resp.StatusCode < 500
	if err != nil || resp.StatusCode != 200 {
		return nil, errors.Join(errors.New(resp.Status), err)
	}
	err = json.Unmarshal(body, &value)
	return value, err
}
