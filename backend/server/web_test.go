package server

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

const webAddress = "127.0.0.1:4000"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// callWeb calls the web listener in memory, with headers as pairs of name and value.
func callWeb(s *Server, route, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request, w := httptest.NewRequest(method, "http://"+webAddress+path, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	s.WebHandler().ServeHTTP(w, request)
	return w
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	s := New(Parts{WebAddress: webAddress})
	for path := range s.api.OpenAPI().Paths {
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
			if got := callWeb(s, method+" "+path, "{}"); path != redeemPath && got.Code != http.StatusUnauthorized {
				t.Errorf("%s %s: %d", method, path, got.Code)
			}
		}
	}
}

func TestWebHandler(t *testing.T) {
	s := New(Parts{WebAddress: webAddress, Frontend: fstest.MapFS{"index.html": {}}})
	bearer := "Bearer " + s.web.token
	for _, c := range []struct {
		route, header, value string
		want                 int
	}{
		{"GET /v1/web", "Authorization", "Bearer wrong", 401}, {"GET " + redeemPath + "/../../web", "Authorization", "", 401},
		{"GET /v1/web?token=" + s.web.token, "Authorization", "", 401}, {"GET /", "Authorization", "", 200},
		{"GET /v1/web", "Host", "localhost:4000", 200}, {"GET /v1/web", "Host", "other.example:4000", 403}, {"GET /", "Host", "127.0.0.1", 403},
		{"GET /v1/web", "Origin", "http://" + webAddress, 200}, {"GET /v1/web", "Origin", "wails://wails", 200},
		{"GET /v1/web", "Origin", "http://wails.localhost", 200},
		{"GET /v1/web", "Origin", "http://127.0.0.1:5173", 403}, {"GET /v1/web", "Origin", "null", 403},
		{"GET /v1/web", "Origin", "http://wails.localhost.other.example", 403},
		{"OPTIONS /v1/web", "Origin", "wails://wails", 204}, {"OPTIONS /v1/web", "Origin", "https://other.example", 403},
	} {
		got := callWeb(s, c.route, "", "Authorization", bearer, c.header, c.value)
		shared := got.Header().Get("Access-Control-Allow-Origin") != ""
		if got.Code != c.want || shared != (c.header == "Origin" && c.want < 400) {
			t.Errorf("%+v: got %d, %v", c, got.Code, got.Header())
		}
	}
	if got := callWeb(s, "GET /v1/web", "", "Sec-WebSocket-Protocol", "paddock, token."+s.web.token); got.Code != http.StatusOK {
		t.Errorf("the token as a subprotocol: %d", got.Code)
	}
}

func TestTicketWorksOnceWithinAMinute(t *testing.T) {
	s := New(Parts{WebAddress: webAddress})
	synctest.Test(t, func(t *testing.T) {
		works := func(ticket api.Ticket) bool {
			return strings.Contains(callWeb(s, "POST "+redeemPath, string(must(json.Marshal(ticket)))).Body.String(), s.web.token)
		}
		first, late := s.web.issueTicket(), s.web.issueTicket()
		if works(api.Ticket{}) || !works(first) || works(first) {
			t.Error("a ticket did not work exactly once")
		}
		time.Sleep(ticketLifetime)
		if works(late) {
			t.Error("an expired ticket worked")
		}
	})
}

func TestNoReplyHoldsAKey(t *testing.T) {
	folder := t.TempDir()
	db, notifier := must(store.Open(filepath.Join(folder, "paddock.db"))), new(Notifier)
	defer db.Close()
	relay := must(relay.New(relay.Options{Folder: folder, Store: db, Changed: notifier.Changed}))
	s := New(Parts{
		WebAddress: webAddress, Vault: must(secret.Open(folder)), Approvals: must(approval.NewQueue(db, notifier.Changed)),
		Sandboxes: sandbox.NewManager(sandbox.Parts{Home: home.Home{Data: folder}, Store: db, Changed: notifier.Changed}), Relay: relay,
	})
	const set = "PUT " + local + "/secrets/a"
	for _, c := range []struct {
		route, body string
		want        int
	}{
		{set, `{"env": "A", "hosts": ["a.example"], "value": "made-up-key"}`, 204},
		{set, `{"env": "A", "hosts": ["a b"], "value": "made-up-key"}`, 400},
		{set, `{"env": "A", "hosts": ["a.example"], "value": "made-up-key", "sandbox": "missing"}`, 404},
		{set, `{"value": ["made-up-key"], "other": "made-up-key"}`, 400},
		{set, `{"value": "made-up-key`, 400},
		{set, strings.Repeat("made-up-key", api.MaxMessage/10), 413},
		{"GET " + local + "/secrets", "", 200},
		{"GET " + local + "/activity?sandbox=removed", "", 200},
	} {
		got := callWeb(s, c.route, c.body, "Authorization", "Bearer "+s.web.token)
		if got.Code != c.want || strings.Contains(got.Body.String(), "made-up") {
			t.Errorf("%s %.80s: %d %.200s", c.route, c.body, got.Code, got.Body)
		}
	}
}
