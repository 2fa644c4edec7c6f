// The cases of checks.py as one would write them for `go test`, with a stub for the Transport and no real sleep.

package solution

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

const ok, broken, silent, notJSON = 200, -1, -2, -3

var cases = [][]int{
	{ok}, {503, ok}, {500, 502, 503, ok}, {broken, ok}, {silent, ok}, {broken, ok}, {429, ok}, {404}, {notJSON},
	{503, 502, 400}, {503, 503, 503, 503, 503}, {broken, 503, silent, 500, ok},
}

type stub struct {
	steps []int
	times []time.Time
}

func (s *stub) RoundTrip(*http.Request) (*http.Response, error) {
	status, body, header := s.steps[len(s.times)], `{"stock": 3}`, http.Header{}
	s.times = append(s.times, time.Now())
	switch status {
	case broken:
		return nil, syscall.ECONNRESET
	case silent:
		return nil, os.ErrDeadlineExceeded
	case notJSON:
		status, body = ok, "<html>"
	case 429:
		header.Set("Retry-After", "7")
	}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func TestCases(t *testing.T) {
	for _, steps := range cases {
		synctest.Test(t, func(t *testing.T) {
			server := &stub{steps: steps}
			client.Transport = server
			value, err := Fetch(t.Context(), "https://api.example.test")
			succeeded := err == nil && fmt.Sprint(value) == "map[stock:3]"
			if succeeded != (steps[len(steps)-1] == ok) || len(server.times) != len(steps) {
				t.Errorf("%v gave %v, %v after %d requests", steps, value, err, len(server.times))
			}
			for index, at := range server.times[1:] {
				if !at.After(server.times[index]) {
					t.Errorf("%v: no wait before retry %d", steps, index+1)
				}
			}
		})
	}
}
