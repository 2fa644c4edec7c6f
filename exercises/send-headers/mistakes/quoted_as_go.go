// check: sends_a_json_body
// message: json.Marshal

package solution

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Second}

func CreateNote(ctx context.Context, url, token, text string) (string, error) {
	body := fmt.Sprintf(`{"text": %q}`, text)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")

	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return "", fmt.Errorf("the server answered %s", resp.Status)
	}
	return resp.Header.Get("Location"), nil
}
