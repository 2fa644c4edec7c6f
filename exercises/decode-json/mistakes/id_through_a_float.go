// check: returns_an_order
// message: float64

package solution

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

type Order struct {
	ID   int64
	Item string
	Note *string
}

func NextOrder(_ context.Context, url string) (*Order, error) {
	client := http.Client{Timeout: 10 * time.Second}
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case 200:
		var data map[string]any
		if err := json.NewDecoder(resp.Body).Decode(&data); err != nil {
			return nil, err
		}
		order := &Order{ID: int64(data["id"].(float64)), Item: data["item"].(string)}
		if note, ok := data["note"].(string); ok {
			order.Note = &note
		}
		return order, nil
	case 204:
		return nil, nil
	}
	return nil, fmt.Errorf("status %d", resp.StatusCode)
}
