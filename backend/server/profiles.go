package server

import (
	"net/http"
	"net/http/pprof"
	"strings"
)

const profilesPath = "/debug/pprof/"

// withProfiles adds Go's profiles. They stay off the routes that the web listener and paired
// devices share, since they show the service's insides and cost it time.
func withProfiles(routes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch profile, wanted := strings.CutPrefix(request.URL.Path, profilesPath); {
		case !wanted:
			routes.ServeHTTP(w, request)
		case profile == "profile":
			pprof.Profile(w, request)
		case profile == "trace":
			pprof.Trace(w, request)
		default:
			pprof.Index(w, request)
		}
	})
}
