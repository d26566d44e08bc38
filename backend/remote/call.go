package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"paddock/backend/api"
	"paddock/backend/remote/resumable"
	"paddock/backend/text/visible"
)

const (
	base = "http://paddock"
	// MaxAnswer bounds a server's answer in JSON. The largest are a file tool's and a list of diffs.
	MaxAnswer = 256 << 20
)

func (p *Peer) newTransport() *http.Transport {
	// A stream for each call: that costs no round trip, and net/http repeats only a call whose connection was reused.
	return &http.Transport{
		DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 64 << 10, WriteBufferSize: 64 << 10, ReadBufferSize: 32 << 10,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return p.read().session.Open() },
	}
}

// Lost is the failure of a call that broke off, unless ctx has ended it.
func (p *Peer) Lost(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return api.Errorf(api.CodeLost,
		"The connection to %s was lost. What was asked may have happened there, or still be running; it was not sent again.", p.Name).
		Then("Check once it is back, before you repeat it.")
}

// Do sends a request for one of the server's own routes, such as /v1/local/sandboxes. It is sent once, and goes on
// across a short loss of the network. Every failure but a cancellation is an *api.Error, a refusal by the server included.
func (p *Peer) Do(request *http.Request) (*http.Response, error) {
	if err := p.ready(request.Context()); err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host = "http", "paddock"
	return p.send(request)
}

func (p *Peer) send(request *http.Request) (*http.Response, error) {
	response, err := p.http.RoundTrip(request)
	if err != nil {
		return nil, p.Lost(request.Context())
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	failure := resumable.Refusal(response) // a redirect is one too, and is never followed
	if failure.Code == api.CodeUnauthorized {
		failure.Code = api.CodeForbidden // or a window would take its own token for stale
	}
	failure.Code, failure.Next = api.Code(visible.Text(string(failure.Code))), api.AimHints(failure.Next, p.Name)
	if mismatch := p.Describe().Mismatch; mismatch != "" && (failure.Code == api.CodeInvalid || failure.Code == api.CodeForbidden) {
		failure.Next += " " + mismatch
	}
	return nil, failure
}

type byKey struct{}

// By has a Call name the kind of client that it is made for.
func By(ctx context.Context, kind string) context.Context {
	return context.WithValue(ctx, byKey{}, kind)
}

// Call makes a call in JSON, as Do does, and vets the result. Body and result may be nil.
func (p *Peer) Call(ctx context.Context, method, path string, body, result any) error {
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, base+path, content)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if kind, known := ctx.Value(byKey{}).(string); known {
		request.Header.Set(api.ClientHeader, kind)
	}
	response, err := p.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if result == nil {
		return nil
	}
	return p.Decode(ctx, response.Body, result)
}

// Decode reads a server's answer into result, and vets it.
func (p *Peer) Decode(ctx context.Context, answer io.Reader, result any) error {
	content, err := io.ReadAll(io.LimitReader(answer, MaxAnswer))
	if err != nil {
		return p.Lost(ctx)
	}
	if json.Unmarshal(content, result) != nil || !p.vet(result) {
		return api.Errorf(api.CodeUnavailable, "The answer from %s makes no sense to this Paddock.", p.Name).
			Then("Check its version with `paddock remote ls`.")
	}
	return nil
}

// Socket opens one of the server's WebSockets, which goes on across a short loss of the network.
func (p *Peer) Socket(ctx context.Context, path string, header http.Header) (*websocket.Conn, error) {
	if err := p.ready(ctx); err != nil {
		return nil, err
	}
	return p.socket(ctx, path, header)
}
