package server

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/remote"
)

func TestOpenAPIRoutesAreClassifiedForDevices(t *testing.T) {
	routes := map[string]bool{}
	for path, item := range New(Parts{}).api.OpenAPI().Paths {
		for method, present := range map[string]bool{
			"GET": item.Get != nil, "PUT": item.Put != nil, "POST": item.Post != nil, "PATCH": item.Patch != nil, "DELETE": item.Delete != nil,
		} {
			if route := method + " " + path; present && strings.HasPrefix(path, local+"/") {
				if routes[route] = true; deviceRoutes[route] == nil {
					t.Errorf("%s is not in deviceRoutes: say in trust.go whether a paired device may call it", route)
				}
			}
		}
		if steps := strings.Split(path, "/"); len(steps) > 3 && !slices.Contains(remote.Reserved, steps[2]) {
			t.Errorf("a remote named %s would be hidden by %s: add the name to remote.Reserved", steps[2], path)
		}
	}
	for route := range deviceRoutes {
		if !routes[route] {
			t.Errorf("deviceRoutes has %s, which is no route of one machine", route)
		}
	}
}

func TestADeviceReachesNoRouteThatIsNotListed(t *testing.T) {
	handler := New(Parts{}).deviceHandler("laptop", api.Allowances{Folders: true, Host: true, Loopback: true})
	for _, route := range []string{
		"GET /v1/web", "POST /v1/tickets", "POST /v1/quit", "GET /v1/state", "GET /v1/events", "POST /v1/devices/links",
		"GET /v1/devices", "GET /v1/remotes/contexts", "POST /v1/remotes/plan", "DELETE /v1/devices/other",
		"GET /v1/remotes", "PUT /v1/remotes/far/secrets/key", "GET /v1/far/sandboxes", "GET /v1/trunk", "HEAD /v1/web", "GET /",
	} {
		method, path, _ := strings.Cut(route, " ")
		w := httptest.NewRecorder()
		if handler.ServeHTTP(w, httptest.NewRequest(method, path, nil)); w.Code != http.StatusForbidden {
			t.Errorf("%s: %d", route, w.Code)
		}
	}
}
