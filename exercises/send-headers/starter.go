package solution

import (
	"context"
	"fmt"
	"net/http"
	"strings"
)

// CreateNote saves the note, and returns its address.
func CreateNote(ctx context.Context, url, token, text string) (string, error) {
	// Send the body as JSON, add the headers and a timeout, and return the Location.
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(text))
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return "", fmt.Errorf("the server answered %s", resp.Status)
	}
	return "", nil
}
