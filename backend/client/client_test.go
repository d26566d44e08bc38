package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
	"paddock/backend/home"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// served returns a client of a stand-in service, which it cannot start again.
func served(t *testing.T, routes map[string]http.HandlerFunc) (*Client, *http.Server) {
	root := must(os.MkdirTemp("", "home")) // short enough for a socket
	t.Cleanup(func() { os.RemoveAll(root) })
	c, mux := New(home.At(root), "cli"), http.NewServeMux()
	c.Program = filepath.Join(root, "missing")
	for route, handler := range routes {
		mux.Handle(route, handler)
	}
	must(0, c.home.Create())
	service, listener := &http.Server{Handler: mux}, must(c.home.Listen())
	go func() { _ = service.Serve(listener) }()
	t.Cleanup(func() { service.Close() })
	return c, service
}

func TestOddNameStaysOneStepAndErrorsKeepTheirWords(t *testing.T) {
	c, service := served(t, map[string]http.HandlerFunc{local + "/sandboxes/{name}": func(w http.ResponseWriter, request *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprintf(w, `{"code": "not_found", "message": %q}`, request.PathValue("name"))
	}})
	for _, name := range []string{"..", ".", "a/stop", "a?b#c%", "é"} {
		if err := c.Remove(t.Context(), name, false); !api.HasCode(err, api.CodeNotFound) || err.Error() != name {
			t.Errorf("%q: %v", name, err)
		}
	}
	service.Close()
	c.http.CloseIdleConnections()
	if _, err := c.State(t.Context()); !api.HasCode(err, api.CodeUnavailable) || !strings.Contains(err.Error(), "did not start") {
		t.Errorf("with no service: %v", err)
	}
}

func TestOnlyAQuestionIsAskedAgainOfAServiceThatHangsUp(t *testing.T) {
	var calls atomic.Int32
	c, _ := served(t, map[string]http.HandlerFunc{"/": func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) != 2 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Connection", "close")
		fmt.Fprint(w, "{}")
	}})
	if _, err := c.State(t.Context()); err != nil {
		t.Error(err)
	}
	if _, err := c.Start(t.Context(), "shop"); !errors.Is(err, errLost) || calls.Load() != 3 {
		t.Errorf("after %d calls: %v", calls.Load(), err)
	}
}

func TestFollowOutlastsACrashButNotAQuit(t *testing.T) {
	var visits atomic.Int32
	c, service := served(t, map[string]http.HandlerFunc{"/v1/events": func(w http.ResponseWriter, request *http.Request) {
		conn := must(websocket.Accept(w, request, nil))
		events := []api.Event{{Type: "unknown"}, {Type: api.EventState, State: &api.State{}}}
		if visits.Add(1) == 2 {
			events = append(events, api.Event{Type: api.EventQuit})
		}
		for _, event := range events {
			_ = wsjson.Write(context.Background(), conn, event)
		}
		_ = conn.CloseNow()
	}})
	other, story := c.As("notification"), ""
	c.Follow(t.Context(), func(api.State) { story += "state " }, func(error) { story += "lost " })
	if story != "state lost state " {
		t.Errorf("got %s", story)
	}
	service.Close()
	for _, client := range []*Client{c, other} {
		if _, err := client.State(t.Context()); err == nil || err.Error() != ErrQuit.Error() {
			t.Errorf("%s: %v", client.kind, err)
		}
	}
}

func TestProcessThatIsCutOffHasNoExitCode(t *testing.T) {
	c, _ := served(t, map[string]http.HandlerFunc{local + "/sandboxes/{name}/exec": func(w http.ResponseWriter, request *http.Request) {
		conn, ctx := must(websocket.Accept(w, request, nil)), context.Background()
		_, _, _ = conn.Read(ctx)
		_ = conn.Write(ctx, websocket.MessageBinary, []byte("\x01out"))
		if request.PathValue("name") == "whole" {
			_ = conn.Write(ctx, websocket.MessageBinary, []byte("\x03"+`{"code": 7}`))
		}
		_ = conn.CloseNow()
	}})
	for name, want := range map[string]error{"whole": nil, "cut": errLost} {
		process := must(c.Exec(t.Context(), name, api.Command{}))
		var stdout strings.Builder
		if code, err := process.Wait(&stdout, nil); !errors.Is(err, want) || err == nil && code != 7 || stdout.String() != "out" {
			t.Errorf("%s: %d, %v, %q", name, code, err, &stdout)
		}
		process.Close()
	}
}

func TestBriefIsWholeOnlyIfItHidesNothing(t *testing.T) {
	for want, approval := range map[string]api.Approval{
		`ls\nrm x true`:                     {Subject: "ls\nrm x"},
		"ls false":                          {Subject: "ls", Env: map[string]string{"PATH": "."}},
		strings.Repeat("é", 80) + "… false": {Subject: strings.Repeat("é", 81)},
	} {
		if line, whole := Brief(approval); fmt.Sprintf("%s %t", line, whole) != want {
			t.Errorf("got %s %t, want %s", line, whole, want)
		}
	}
}
