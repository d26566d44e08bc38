package resumable

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// rig is a hub on the loopback, and one device's end of a session to it.
type rig struct {
	*testing.T
	address string
	revoke  context.CancelFunc
	session atomic.Pointer[Session]
	client  *http.Client
}

func newRig(t *testing.T, handler http.HandlerFunc) *rig {
	var hub Hub
	authorized, revoke := context.WithCancel(context.Background())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if err := hub.Admit(authorized, w, request, "laptop", handler); err != nil {
			t.Error(err)
		}
	}))
	r := &rig{T: t, address: server.Listener.Addr().String(), revoke: revoke}
	r.client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return r.session.Load().Open()
		}}}
	t.Cleanup(func() {
		r.session.Load().Close()
		hub.Close()
		server.Close()
	})
	return r
}

// frail breaks in the middle of a write, once it has written that much.
type frail struct {
	net.Conn
	left int
}

func (f *frail) Write(data []byte) (int, error) {
	if f.left -= len(data); f.left >= 0 {
		return f.Conn.Write(data)
	}
	n, _ := f.Conn.Write(data[:max(0, len(data)+f.left)])
	f.Close()
	return n, net.ErrClosed
}

func (r *rig) join(old *Session, lasts int) <-chan struct{} {
	conn, err := net.Dial("tcp", r.address)
	if err != nil {
		r.Fatal(err)
	}
	joined, lost, err := Join(r.Context(), &frail{conn, lasts}, http.Header{}, old)
	if err != nil {
		r.Fatal(err)
	}
	r.session.Store(joined)
	return lost
}

func (r *rig) post(ctx context.Context, content []byte) ([]byte, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://paddock/", bytes.NewReader(content))
	response, err := r.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

const forever = 1 << 40

func TestCallsGoOnAcrossCutsAndRunOnce(t *testing.T) {
	var calls atomic.Int32
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		calls.Add(1)
		_ = http.NewResponseController(w).EnableFullDuplex()
		_, _ = io.Copy(w, request.Body)
	})
	lost, first := r.join(nil, 100_000), r.session.Load()
	const callers = 4
	done := make(chan struct{}, callers)
	for range callers {
		go func() {
			sent := make([]byte, 3<<20)
			_, _ = rand.Read(sent)
			if echoed, err := r.post(t.Context(), sent); err != nil || !bytes.Equal(echoed, sent) {
				t.Errorf("%d of %d bytes came back, or other ones: %v", len(echoed), len(sent), err)
			}
			done <- struct{}{}
		}()
	}
	cuts := 0
	for ended := 0; ended < callers; {
		select {
		case <-done:
			ended++
		case <-lost:
			cuts++
			lost = r.join(first, 400_001+cuts*977)
		}
	}
	if cuts < 10 || calls.Load() != callers || r.session.Load() != first {
		t.Errorf("%d cuts, %d calls, resumed: %t", cuts, calls.Load(), r.session.Load() == first)
	}
}

func TestWorkOutlivesItsSessionButNotItsCallerOrARevocation(t *testing.T) {
	began := make(chan context.Context)
	r := newRig(t, func(_ http.ResponseWriter, request *http.Request) {
		ctx, done := Outlive(request.Context())
		defer done()
		began <- request.Context()
		began <- ctx
		<-ctx.Done()
	})
	r.join(nil, forever)
	failed := make(chan error, 2)
	call := func(ctx context.Context) (request, work context.Context) {
		go func() {
			_, err := r.post(ctx, nil)
			failed <- err
		}()
		return <-began, <-began
	}

	ctx, cancel := context.WithCancel(t.Context())
	_, work := call(ctx)
	cancel()
	<-work.Done()
	if <-failed == nil {
		t.Error("a cancelled call has worked")
	}

	request, work := call(t.Context())
	defer r.session.Load().Close()
	r.join(nil, forever) // as a device does whose service has started anew
	<-request.Done()
	if !Orphaned(work) || Orphaned(request) {
		t.Error("the work did not outlive its session")
	}
	r.revoke()
	<-work.Done()
}

func TestASessionThatTheServerHasLostFailsItsCalls(t *testing.T) {
	arrived := make(chan struct{})
	r := newRig(t, func(_ http.ResponseWriter, request *http.Request) {
		arrived <- struct{}{}
		<-request.Context().Done()
	})
	r.join(nil, forever)
	failed := make(chan error)
	go func() {
		_, err := r.post(t.Context(), nil)
		failed <- err
	}()
	<-arrived
	restarted := newRig(t, func(http.ResponseWriter, *http.Request) { t.Error("the call was sent again") })
	restarted.join(r.session.Load(), forever)
	if err := <-failed; !errors.Is(err, ErrBroken) {
		t.Error(err)
	}
}

func TestAConnectionThatWasSilentThroughSleepIsDropped(t *testing.T) {
	t.Parallel()
	near, far := net.Pipe()
	go io.Copy(io.Discard, far) //nolint:errcheck // it never answers
	l := newLine()
	lost, _ := l.attach(near, 0)
	l.mu.Lock()
	l.carrier.heard.Store(time.Now().Add(-time.Hour).UnixNano())
	l.mu.Unlock()
	<-lost
}

func TestAnEndThatCheatsIsDropped(t *testing.T) {
	for what, frame := range map[string][]byte{
		"acknowledges what was never sent": binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, 7), 0),
		"announces a huge frame":           binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, 0), 1<<31),
	} {
		near, far := net.Pipe()
		_, _ = newLine().attach(near, 0)
		_, _ = far.Write(frame)
		if _, err := far.Write(make([]byte, headerSize)); err == nil {
			t.Errorf("an end that %s is still heard", what)
		}
	}
}
