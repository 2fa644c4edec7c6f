// check: raises_on_an_error_status
// message: An error status is not a timeout

package solution

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"time"
)

var client = &http.Client{
	Timeout:   10 * time.Second,
	Transport: &http.Transport{DialContext: (&net.Dialer{Timeout: 3 * time.Second}).DialContext},
}

func PlaceOrder(_ context.Context, url, item string) (string, error) {
	body, _ := json.Marshal(map[string]string{"item": item})
	resp, err := client.Post(url, "application/json", bytes.NewReader(body))
	var opErr *net.OpError
	switch {
	case errors.As(err, &opErr) && opErr.Op == "dial":
		return "not sent", nil
	case os.IsTimeout(err):
		return "unknown", nil
	case err != nil:
		return "", err
	}
	defer resp.Body.Close()
	return "placed", nil
}
