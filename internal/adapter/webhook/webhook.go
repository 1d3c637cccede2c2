// Package webhook posts JSON to an address that the user has set.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"abumi/internal/base/parallel"
)

const (
	attempts = 3
	patience = 3 * time.Second
)

// Post sends a value, with key as its bearer token if there is one, and tries again if the other end may yet take it.
// It follows no redirect, and its error does not show the address, which is often a secret itself.
func Post(ctx context.Context, address, key string, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	client := &http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for attempt := 1; ; attempt++ {
		status, err := send(ctx, client, address, key, body)
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		} else if err == nil && status/100 != 2 {
			err = fmt.Errorf("it answered with status %d", status)
		}
		if again := status == 0 || status == http.StatusTooManyRequests || status >= 500; err == nil || !again || attempt == attempts {
			return err
		}
		if !parallel.Pause(ctx, time.Duration(attempt)*200*time.Millisecond) {
			return err
		}
	}
}

func send(ctx context.Context, client *http.Client, address, key string, body []byte) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
