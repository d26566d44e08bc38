package relay

import (
	"net/http"
	"testing"

	"paddock/backend/link"
)

func TestRequestsOfASandboxAreCounted(t *testing.T) {
	r := newRig(t, witness)
	var last func()
	for range link.MaxConnections {
		last, _ = r.relay.requests.begin(r.grant.Load().Sandbox)
	}
	if _, room := r.relay.requests.begin("other"); !room {
		t.Error("another sandbox has no room")
	}
	if got := r.do(request("https://api.example.com/")); got.status != http.StatusServiceUnavailable || got.body != tooManyRequests+"\n" {
		t.Errorf("beyond the limit: %+v", got)
	}
	last()
	if got := r.do(request("https://api.example.com/")); got.status != http.StatusOK {
		t.Errorf("with room for one: %+v", got)
	}
}
