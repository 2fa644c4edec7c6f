package solution

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// The dialer's timeout is shorter than the client's, so the dialer's own error shows that nothing was sent.
var client = &http.Client{
	Timeout: 10 * time.Second,
	Transport: &http.Transport{
		Proxy:           http.ProxyFromEnvironment,
		DialContext:     (&net.Dialer{Timeout: 3 * time.Second}).DialContext,
		IdleConnTimeout: 90 * time.Second,
	},
	// After a redirect, the dialer's error would not prove that the order was not sent.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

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
		return afterFault(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 400 {
		return "", fmt.Errorf("the shop answered %s", resp.Status)
	}
	if resp.StatusCode != http.StatusCreated {
		return "unknown", nil
	}
	return "placed", nil
}

// afterFault says what a timeout means for the order, and returns any other error unchanged.
func afterFault(err error) (string, error) {
	var netErr net.Error
	if !errors.As(err, &netErr) || !netErr.Timeout() {
		return "", err
	}
	var opErr *net.OpError
	if errors.As(err, &opErr) && opErr.Op == "dial" {
		return "not sent", nil
	}
	return "unknown", nil
}
