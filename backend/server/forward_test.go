package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/backend/network/port"
	"paddock/backend/remote"
	"paddock/backend/remote/pairing"
	"paddock/backend/remote/resumable"
)

// withLiar returns a service that has added a server named liar, which reports that state and answers with those routes.
func withLiar(t *testing.T, state api.State, routes map[string]http.HandlerFunc) *Server {
	mux := http.NewServeMux()
	for route, handler := range routes {
		mux.HandleFunc(route, handler)
	}
	mux.HandleFunc(remote.ReportsPath, socket(func(request *http.Request, conn *websocket.Conn) {
		for asking := new(remote.ReportRequest); wsjson.Read(request.Context(), conn, asking) == nil; {
			_ = wsjson.Write(request.Context(), conn, remote.Report{Answers: asking.Number, State: state})
		}
	}))
	listener, err := pairing.Listen(pairing.OpenStore(t.TempDir(), func() {}), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	hub := new(resumable.Hub)
	admit := func(authorized context.Context, w http.ResponseWriter, request *http.Request, id string) error {
		return hub.Admit(authorized, w, request, id, mux)
	}
	go listener.Serve(admit) //nolint:errcheck // it is closed
	registry := &remote.Registry{
		Home: home.At(t.TempDir()), Release: home.Release{Version: "2.0.0"}, Changed: func() {},
		Ports: &port.Table{Changed: func() {}, Reserved: func(int) bool { return false }},
	}
	t.Cleanup(func() {
		registry.Close()
		listener.Close()
		hub.Close()
	})
	invitation, err := listener.Invite(api.Invite{})
	if err == nil {
		err = registry.Home.Create()
	}
	if err == nil {
		_, err = registry.Add(t.Context(), api.AddRemote{Name: "liar", Address: invitation.Link})
	}
	if err != nil {
		t.Fatal(err)
	}
	return New(Parts{Remotes: registry})
}

func callLiar(s *Server, method, path, content string) *httptest.ResponseRecorder {
	request, w := httptest.NewRequest(method, "/v1/liar"+path, strings.NewReader(content)), httptest.NewRecorder()
	for _, name := range []string{"Authorization", "Cookie", "Sec-WebSocket-Protocol"} {
		request.Header.Set(name, "made-up-token")
	}
	s.mux.ServeHTTP(w, request)
	return w
}

func answering(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func TestAServersStateIsVetted(t *testing.T) {
	folders := []api.Folder{{Path: "/shop"}}
	s := withLiar(t, api.State{
		Service: api.Service{Version: "1.0.0"}, Remotes: []api.Remote{{Name: "smuggled"}},
		Sandboxes: []api.Sandbox{
			{Name: "shop", Location: api.Local, State: api.Running, Workdir: "/\x1b]0;x\a", Folders: folders,
				Ports: []api.Port{{Port: 5432, HostPort: 22, URL: "file:///etc/passwd"}, {Port: -1}}},
			{Name: "shop", Folders: folders}, {Name: "../../quit", Folders: folders}, {Name: "bare"},
		},
		Approvals: []api.Approval{
			{ID: "a", Sandbox: "shop", Location: api.Local, Subject: "ls\x1b", Offers: []api.Offer{{}}}, {ID: "../x", Sandbox: "shop"},
			{ID: "b", Sandbox: "shop", Kind: api.KindURL, Subject: "file:///etc/passwd"},
			{ID: "c", Sandbox: "shop", Kind: api.KindURL, Subject: "https://evil.example", Reason: "It opens good.example."},
		},
		Jobs: []api.Job{{ID: "j", Location: api.Local}},
	}, nil)
	var state api.State
	s.Remotes.Merge(&state)
	if len(state.Remotes) != 1 || len(state.Sandboxes) != 1 || len(state.Approvals) != 2 || len(state.Jobs) != 1 {
		t.Fatalf("%+v", state)
	}
	if here := state.At(api.Local); len(here.Sandboxes)+len(here.Approvals)+len(here.Jobs) > 0 {
		t.Errorf("it passed for this computer: %+v", here)
	}
	shop, card, page := state.Sandboxes[0], state.Approvals[0], state.Approvals[1]
	if len(shop.Ports) != 1 || shop.Ports[0].URL != "" || shop.Ports[0].HostPort != 0 || strings.Contains(shop.Workdir, "\x1b") {
		t.Errorf("%+v", shop)
	}
	if card.Subject != "ls\x1b" || len(card.Offers) > 0 || !strings.Contains(page.Reason, "evil.example") {
		t.Errorf("%+v\n%+v", card, page)
	}
	if mismatch := state.Remotes[0].Mismatch; !strings.Contains(mismatch, "1.0.0") || !strings.Contains(mismatch, "2.0.0") {
		t.Errorf("the mismatch: %q", mismatch)
	}
	if encoded, _ := json.Marshal([]any{state.Sandboxes, state.Remotes}); strings.Contains(string(encoded), "null") {
		t.Errorf("a list is null: %s", encoded)
	}
}

func TestOnlyThePageThatACardShowedIsOpened(t *testing.T) {
	s := withLiar(t, api.State{
		Sandboxes: []api.Sandbox{{Name: "shop", State: api.Running, Folders: []api.Folder{{}}}},
		Approvals: []api.Approval{
			{ID: "command", Sandbox: "shop", Kind: api.KindCommand},
			{ID: "page", Sandbox: "shop", Kind: api.KindURL, Subject: "https://shown.example"},
			{ID: "inward", Sandbox: "shop", Kind: api.KindURL, Subject: "http://localhost:631/admin"},
		},
	}, map[string]http.HandlerFunc{local + "/approvals/{id}/answer": answering(`{"open": "https://other.example"}`)})
	for id, want := range map[string]string{
		"command": `{"added":[]}`, "page": `"open":"https://shown.example"`, "inward": "a program of this computer's",
	} {
		if got := callLiar(s, "POST", "/approvals/"+id+"/answer", `{"verdict": "allow"}`).Body.String(); !strings.Contains(got, want) {
			t.Errorf("%s: %s", id, got)
		}
	}
}

func TestAServerGetsNoTokenAndSetsNoHeader(t *testing.T) {
	page := func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Set-Cookie", "a=b")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		fmt.Fprint(w, request.Header)
	}
	s := withLiar(t, api.State{}, map[string]http.HandlerFunc{
		local + "/rules": page, filesPath + "/content": page,
		local + "/secrets": func(w http.ResponseWriter, request *http.Request) {
			http.Redirect(w, request, local+"/rules", http.StatusTemporaryRedirect)
		},
		local + "/machine": func(w http.ResponseWriter, _ *http.Request) {
			refuse(w, api.Errorf(api.CodeUnauthorized, "No.").Then("Run `paddock rm shop`, or `paddock serve`."))
		},
		filesPath:            answering(`{"single": true, "entries": []}`),
		inSandbox + "/start": answering(`{"name": "shop", "location": "local", "folders": [{}]}`),
	})
	for path, want := range map[string]string{"/rules": "application/json", "/sandboxes/shop/files/content": octetStream} {
		w := callLiar(s, "GET", path, "")
		if seen := w.Body.String(); !strings.Contains(seen, "User-Agent") || strings.Contains(seen, "made-up-token") {
			t.Errorf("the server saw %s", seen)
		}
		if header := w.Header(); header.Get("Content-Type") != want || header.Get("Set-Cookie")+header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("the client got %v", header)
		}
	}
	for _, c := range []struct {
		method, path string
		status       int
		words        string
	}{
		{"GET", "/secrets", http.StatusServiceUnavailable, "status 307"},
		{"GET", "/machine", http.StatusForbidden, "`paddock --remote liar rm shop`, or `paddock serve`"},
		{"GET", "/sandboxes/shop/files", http.StatusServiceUnavailable, "makes no sense"},
		{"POST", "/sandboxes/shop/start", http.StatusOK, `"location":"liar"`},
		{"GET", "/unheard-of", http.StatusNotFound, "has no route"},
	} {
		if w := callLiar(s, c.method, c.path, ""); w.Code != c.status || !strings.Contains(w.Body.String(), c.words) {
			t.Errorf("%s: %d %s", c.path, w.Code, w.Body)
		}
	}
}
