package solution

import (
	"context"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Second}

// GetStock returns how many of the item are in stock.
func GetStock(ctx context.Context, rawURL, item string) (int, error) {
	// Send a GET, check its status, and return the number in its body.
	return 0, nil
}
