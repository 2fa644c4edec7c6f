package solution

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

type StatusError struct{ Code int }

func (e *StatusError) Error() string { return fmt.Sprintf("status %d", e.Code) }

func Fetch(ctx context.Context, url string) (value any, err error) {
	var body []byte
	for attempt := range 3 {
		if attempt > 0 {
			time.Sleep(time.Second)
		}
		if body, err = download(ctx, url); err == nil {
			err = json.Unmarshal(body, &value)
			return value, err
		} else if isPermanent(err) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("three attempts failed: %w", err)
}

func isPermanent(err error) bool {
	var status *StatusError
	if !errors.As(err, &status) {
		// Only a failed connection, a timeout and an early end of the response are temporary.
		var connection *net.OpError
		endedEarly := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		return !errors.As(err, &connection) && !errors.Is(err, context.DeadlineExceeded) && !endedEarly
	}
	switch status.Code {
	case 408, 429, 500, 502, 503, 504:
		return false
	}
	return true
}

// download limits the attempt with a context, which must last until the body has been read.
func download(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, &StatusError{resp.StatusCode}
	}
	return io.ReadAll(resp.Body)
}
