package model

import (
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"paddock/backend/api"
)

const (
	// A local model can read a long prompt for minutes before its first word.
	maxSilence    = 10 * time.Minute
	maxBodyBytes  = 128 << 20
	maxErrorBytes = 64 << 10
)

// httpClient carries an SDK's requests. It follows no redirect, bounds what comes
// back, and reads errors itself, since compatible servers give them many shapes.
type httpClient struct{ server Server }

func (c httpClient) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	silence := time.AfterFunc(maxSilence, cancel)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := http.Client{Transport: c.server.Transport, CheckRedirect: stay}
	response, err := client.Do(request.WithContext(ctx))
	if err != nil {
		silence.Stop()
		cancel()
		return nil, err
	}
	response.Body = &watchedBody{io.LimitReader(response.Body, maxBodyBytes), response.Body, silence, cancel}
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	noStream := request.Method == http.MethodPost && (kind == "application/json" || kind == "text/html")
	if response.StatusCode < http.StatusMultipleChoices && !noStream {
		return response, nil
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // the status says enough
	switch body := c.hide(string(content)); {
	case response.StatusCode >= http.StatusBadRequest:
		return nil, refusal(response.StatusCode, response.Header, body)
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, final(api.CodeInvalid,
			fmt.Sprintf("The model's server redirects to %.200q, and Paddock follows no redirect.", c.hide(response.Header.Get("Location"))),
			"If you trust that address, make it the base URL.")
	case gjson.Get(body, "error").Exists():
		return nil, streamFailure(body)
	}
	return nil, final(api.CodeInvalid, fmt.Sprintf("The server at %s did not answer with a model's stream.", c.server.BaseURL),
		"Check the provider and the base URL.")
}

// hide takes the key out of a server's words, before they are cut to length.
func (c httpClient) hide(text string) string {
	if c.server.Key == "" {
		return text
	}
	return strings.ReplaceAll(text, c.server.Key, "[key]")
}

type watchedBody struct {
	limited io.Reader
	body    io.Closer
	silence *time.Timer
	cancel  func()
}

func (b *watchedBody) Read(into []byte) (int, error) {
	b.silence.Reset(maxSilence)
	return b.limited.Read(into)
}

func (b *watchedBody) Close() error {
	defer b.cancel()
	b.silence.Stop()
	return b.body.Close()
}
