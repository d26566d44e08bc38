package resumable

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"paddock/backend/api"
)

// Retention is how long a server keeps a session for a device that is away, and how long work outlives a session.
const Retention = 12 * time.Hour

// Hub holds a server's sessions, one for each device. Its zero value is ready.
type Hub struct {
	mu       sync.Mutex // guards sessions, and orders a device's attempts
	sessions map[string]*held
}

type held struct {
	*Session
	// authorized ends when the device is revoked.
	authorized  context.Context
	connections int
}

type heldKey struct{}

// Admit takes over a request's connection as a device's session, and serves HTTP
// on its streams until authorized ends. It returns when that connection is lost.
func (h *Hub) Admit(authorized context.Context, w http.ResponseWriter, request *http.Request, device string, handler http.Handler) error {
	if request.Header.Get("Upgrade") != protocol {
		return api.Errorf(api.CodeConflict, "The server and this computer run versions of Paddock that cannot talk to each other.").
			Then("Update the older one.")
	}
	conn, buffer, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Time{}) // the line has its own

	h.mu.Lock()
	t := h.sessions[device]
	arrived, _ := strconv.ParseUint(request.Header.Get(receivedHeader), 10, 64)
	if t == nil || t.Closed() || t.id != request.Header.Get(idHeader) {
		t, arrived = h.replace(authorized, device, handler), 0
	}
	t.connections++
	connection := t.connections
	// A write that fails here shows as a lost carrier.
	_, _ = fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: %s\r\n%s: %s\r\n%s: %d\r\n\r\n",
		protocol, idHeader, t.id, receivedHeader, t.line.detach())
	lost, err := t.line.attach(buffered{buffer, conn}, arrived)
	h.mu.Unlock()
	if err != nil {
		t.Close()
		return nil
	}
	<-lost
	if !t.Closed() {
		time.AfterFunc(Retention, func() { h.expire(t, connection) })
	}
	return nil
}

func (h *Hub) expire(t *held, connection int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t.connections == connection {
		t.Close()
	}
}

// replace is called with mu held.
func (h *Hub) replace(authorized context.Context, device string, handler http.Handler) *held {
	if old := h.sessions[device]; old != nil {
		old.Close()
	} else if h.sessions == nil {
		h.sessions = map[string]*held{}
	}
	t := &held{Session: newServerEnd(rand.Text()), authorized: authorized}
	h.sessions[device] = t
	go func() {
		defer context.AfterFunc(authorized, func() { t.Close() })()
		// No timeouts: a request may be cut in the middle, and go on hours later.
		server := &http.Server{Handler: handler, MaxHeaderBytes: 128 << 10, BaseContext: func(net.Listener) context.Context {
			return context.WithValue(authorized, heldKey{}, t)
		}}
		_ = server.Serve(t) // until the session is closed
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.sessions[device] == t {
			delete(h.sessions, device)
		}
	}()
	return t
}

// Close ends every session.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, t := range h.sessions {
		t.Close()
	}
}

// WhilePresent returns a request's context, changed so that it ends as soon as the device is away.
// It is for work that the device asks for anew when it is back.
func WhilePresent(request context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(request)
	if t, found := request.Value(heldKey{}).(*held); found {
		go func() {
			defer cancel()
			t.line.awaitLoss(ctx.Done())
		}()
	}
	return ctx, cancel
}

type lastingKey struct{}

// Outlive returns a request's context, changed so that its work goes on if the
// session is given up. It still ends when the caller cancels, or is revoked.
func Outlive(request context.Context) (context.Context, context.CancelFunc) {
	t, found := request.Value(heldKey{}).(*held)
	if !found {
		return context.WithCancel(request)
	}
	ctx, cancel := context.WithCancel(context.WithValue(context.WithoutCancel(request), lastingKey{}, t))
	go func() {
		defer cancel()
		select {
		case <-ctx.Done():
		case <-request.Done():
		case <-t.streams.CloseChan():
		}
		if t.Closed() {
			select {
			case <-ctx.Done():
			case <-t.authorized.Done():
			case <-time.After(Retention):
			}
		}
	}()
	return ctx, cancel
}

// Orphaned reports whether ctx is from Outlive, and goes on though its session is gone.
func Orphaned(ctx context.Context) bool {
	t, lasting := ctx.Value(lastingKey{}).(*held)
	return lasting && t.Closed() && ctx.Err() == nil
}
