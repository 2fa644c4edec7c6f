package solution

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

// DecodeError means that the response was a success, but its body was not JSON.
type DecodeError struct{ Err error }

func (e *DecodeError) Error() string        { return fmt.Sprintf("the body is not JSON: %v", e.Err) }
func (e *DecodeError) Is(target error) bool { return target == ErrAPI }

// StatusError means that the server answered with an error status.
type StatusError struct {
	Status int
	Body   string
}

// StatusError has no methods yet, and the other two have no Unwrap.

// GetJSON returns the decoded JSON at the URL, or one of the errors above.
func GetJSON(ctx context.Context, url string) (any, error) {
	// These lines can fail in three ways. Report each one with the matching error above.
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var value any
	err = json.NewDecoder(resp.Body).Decode(&value)
	return value, err
}
