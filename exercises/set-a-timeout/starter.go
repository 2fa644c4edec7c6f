package solution

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// This client waits for ever. Give it timeouts.
var client = &http.Client{}

// PlaceOrder orders the item. It returns "placed", "not sent" or "unknown".
func PlaceOrder(ctx context.Context, url, item string) (string, error) {
	body, err := json.Marshal(map[string]string{"item": item})
	if err != nil {
		return "", err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")

	resp, err := client.Do(req)
	if err != nil {
		// Handle the two kinds of timeout.
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return "", fmt.Errorf("the shop answered %s", resp.Status)
	}
	return "placed", nil
}
