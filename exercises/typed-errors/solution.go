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

var client = &http.Client{Timeout: 5 * time.Second}

// ErrAPI matches each of the three errors below, in errors.Is.
var ErrAPI = errors.New("the call failed")

// NetworkError means that no complete response arrived.
type NetworkError struct{ Err error }

func (e *NetworkError) Error() string        { return fmt.Sprintf("no complete response: %v", e.Err) }
func (e *NetworkError) Is(target error) bool { return target == ErrAPI }
func (e *NetworkError) Unwrap() error        { return e.Err }

// DecodeError means that the response was a success, but its body was not JSON.
type DecodeError struct{ Err error }

func (e *DecodeError) Error() string        { return fmt.Sprintf("the body is not JSON: %v", e.Err) }
func (e *DecodeError) Is(target error) bool { return target == ErrAPI }
func (e *DecodeError) Unwrap() error        { return e.Err }

// StatusError means that the server answered with an error status.
type StatusError struct {
	Status int
	Body   string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the server answered %d: %.200q", e.Status, e.Body)
}
func (e *StatusError) Is(target error) bool { return target == ErrAPI }

// GetJSON returns the decoded JSON at the URL, or one of the errors above.
func GetJSON(ctx context.Context, url string) (any, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, &NetworkError{err}
	}
	defer resp.Body.Close()
	// Read the whole body before decoding it, so that a body that is cut short is not reported as bad JSON.
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, &NetworkError{err}
	}
	if resp.StatusCode >= 400 {
		return nil, &StatusError{Status: resp.StatusCode, Body: string(body)}
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return nil, &DecodeError{err}
	}
	return value, nil
}
