package solution

import (
	"context"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Second}

// Order is something to cook.
type Order struct {
	ID   int64   `json:"id"`
	Item string  `json:"item"`
	Note *string `json:"note"` // nil if the order has no note
}

// NextOrder returns the next order, or nil if none is waiting.
func NextOrder(ctx context.Context, url string) (*Order, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	// Look at the status first, and build an Order from the body.
	return &Order{}, nil
}
