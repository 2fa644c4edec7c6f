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
		order := new(Order)
		if err := json.NewDecoder(resp.Body).Decode(order); err != nil {
			return nil, err
		}
		return order, nil
	case 204:
		return nil, nil
	}
	return nil, fmt.Errorf("status %d", resp.StatusCode)
}
