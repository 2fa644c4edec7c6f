package solution

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

var ErrAPI = errors.New("the call failed")

type (
	NetworkError struct{ error }
	DecodeError  struct{ error }
	StatusError  struct {
		Status int
		Body   string
	}
)

func (e *NetworkError) Unwrap() error { return e.error }
func (e *DecodeError) Unwrap() error  { return e.error }
func (e *StatusError) Error() string  { return fmt.Sprint("status ", e.Status) }

func GetJSON(ctx context.Context, url string) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	value, err := get(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrAPI, err)
	}
	return value, nil
}

func get(ctx context.Context, url string) (value any, err error) {
	req, err := http.NewRequestWithContext(ctx, "GET", url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, &NetworkError{fmt.Errorf("sending: %w", err)}
	}
	defer resp.Body.Close()
	var body bytes.Buffer
	if _, err := body.ReadFrom(resp.Body); err != nil {
		return nil, &NetworkError{fmt.Errorf("reading: %w", err)}
	}
	if resp.StatusCode != 200 {
		return nil, &StatusError{resp.StatusCode, body.String()}
	}
	if err := json.NewDecoder(&body).Decode(&value); err != nil {
		return nil, &DecodeError{err}
	}
	return value, nil
}
