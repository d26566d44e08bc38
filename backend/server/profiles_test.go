package server

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestProfilesAreOnTheSocketAlone(t *testing.T) {
	const path = profilesPath + "goroutine?debug=1"
	s := New(Parts{WebAddress: webAddress, Frontend: fstest.MapFS{"index.html": {}}})
	shows := func(handler http.Handler) bool {
		request, w := httptest.NewRequest(http.MethodGet, "http://"+webAddress+path, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+s.web.token)
		handler.ServeHTTP(w, request)
		return strings.Contains(w.Body.String(), "goroutine profile")
	}
	// A paired device's calls go to s.mux.
	if socket, web, devices := shows(s.SocketHandler()), shows(s.WebHandler()), shows(s.mux); !socket || web || devices {
		t.Errorf("socket: %t, web: %t, devices: %t", socket, web, devices)
	}
}
