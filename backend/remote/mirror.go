package remote

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
)

// ReportsPath is the WebSocket on which a server tells a device its state.
const ReportsPath = "/v1/trunk/reports"

const (
	maxReport = 16 << 20
	// A server cannot keep this computer busier than this.
	reportPause = 10 * time.Millisecond
	// A listing waits no longer for a server, and then shows what it last heard.
	listingWait = 2 * time.Second
)

// ReportRequest is what a device sends on ReportsPath. The server answers with a Report at once.
type ReportRequest struct {
	Number int  `json:"number"`
	Usage  bool `json:"usage"`
}

// Report is a server's own state, with none of its remotes.
type Report struct {
	// Answers is the number of the last ReportRequest that the server had when it took the state.
	Answers int            `json:"answers,omitempty"`
	Quit    bool           `json:"quit,omitempty"`
	Allows  api.Allowances `json:"allows"`
	State   api.State      `json:"state"`
}

// follow mirrors the server's state. The first report makes the remote connected.
func (p *Peer) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	slow := time.AfterFunc(joinTimeout, cancel)
	defer slow.Stop()
	conn, err := p.socket(ctx, ReportsPath, nil)
	if err != nil {
		return errDropped
	}
	defer conn.CloseNow() //nolint:errcheck // nothing is left to send
	conn.SetReadLimit(maxReport)
	go p.sendRequests(ctx, conn)
	for ; ; time.Sleep(reportPause) {
		var heard Report
		if err := wsjson.Read(ctx, conn, &heard); err != nil {
			return err
		}
		if slow.Stop(); heard.Quit {
			return errQuit
		}
		p.vetReport(&heard)
		p.forward(heard.State.Sandboxes)
		p.remember(heard)
		p.update(func(s *status) { s.heard, s.state, s.step, s.problem = heard, api.RemoteConnected, "", nil })
	}
}

func (p *Peer) sendRequests(ctx context.Context, conn *websocket.Conn) {
	for wsjson.Write(ctx, conn, ReportRequest{Number: p.read().asked, Usage: p.registry.usage.Load() > 0}) == nil {
		select {
		case <-p.asking:
		case <-ctx.Done():
			return
		}
	}
}

// Refresh returns once the mirror shows all that has happened on the server so far, or the server is found to be down.
func (p *Peer) Refresh(ctx context.Context) error {
	wait := listingWait
	if p.read().state == api.RemoteConnecting {
		wait *= 2
	}
	connecting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if p.connectNow(connecting) != nil {
		return p.absence(p.read())
	}
	var number int
	p.update(func(s *status) {
		s.asked++
		number = s.asked
	})
	nudge(p.asking)
	ctx, cancel = context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	s, _ := p.await(ctx, func(s status) bool { return s.heard.Answers >= number || s.state != api.RemoteConnected })
	if s.state != api.RemoteConnected {
		return p.absence(s)
	}
	return nil
}

// socket opens a WebSocket on the session as it is.
func (p *Peer) socket(ctx context.Context, path string, header http.Header) (*websocket.Conn, error) {
	var refusal error
	// The library would keep only the start of a refusal.
	client := &http.Client{Transport: roundTripper(func(request *http.Request) (response *http.Response, err error) {
		response, refusal = p.send(request)
		return response, refusal
	})}
	options := &websocket.DialOptions{HTTPClient: client, HTTPHeader: header}
	conn, _, err := websocket.Dial(ctx, base+path, options) //nolint:bodyclose // the library closes it
	switch {
	case refusal != nil:
		return nil, refusal
	case err != nil:
		return nil, p.Lost(ctx)
	}
	conn.SetReadLimit(api.MaxMessage + 1)
	return conn, nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }
