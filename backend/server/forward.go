package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"paddock/backend/api"
	"paddock/backend/remote"
)

type peerKey struct{}

// peerOf is the remote that a call on one of s.aimed's routes is for.
func peerOf(ctx context.Context) *remote.Peer { return ctx.Value(peerKey{}).(*remote.Peer) }

// routeForwarding makes s.aimed, which gets every call to /v1/NAME/..., spelled as /v1/local/.... What
// it has no route for goes to the server as it is. To take a route over, register it on s.aimed.
func (s *Server) routeForwarding() {
	config := huma.DefaultConfig("Paddock", "1")
	config.CreateHooks, config.DocsPath, config.SchemasPath, config.OpenAPIPath = nil, "", "", ""
	s.aimed = &Server{Parts: s.Parts, mux: http.NewServeMux(), answers: map[string]reflect.Type{}}
	s.aimed.api = humago.New(s.aimed.mux, config)
	s.aimed.mux.HandleFunc("/", s.forward)
	s.routeMirror()
	s.routeCourier()
	s.routeMove()
}

// aim serves a call whose location is a remote's name, and reports whether it is one.
func (s *Server) aim(w http.ResponseWriter, request *http.Request) bool {
	steps := strings.SplitN(request.URL.EscapedPath(), "/", 4)
	if len(steps) < 4 || steps[1] != "v1" || slices.Contains(remote.Reserved, steps[2]) {
		return false
	}
	name, _ := url.PathUnescape(steps[2]) // an escaped path unescapes
	peer, err := s.Remotes.Find(name)
	if err != nil {
		refuse(w, err)
		return true
	}
	aimed := request.Clone(context.WithValue(request.Context(), peerKey{}, peer))
	aimed.URL.RawPath = local + "/" + steps[3]
	aimed.URL.Path, _ = url.PathUnescape(aimed.URL.RawPath)
	s.aimed.mux.ServeHTTP(w, aimed)
	return true
}

// forward passes a call on to its remote. Of the caller's headers only two go along, and of the server's none comes back.
func (s *Server) forward(w http.ResponseWriter, request *http.Request) {
	ctx, peer := request.Context(), peerOf(request.Context())
	_, route := s.mux.Handler(request)
	switch {
	case route == "/":
		refuse(w, noRoute(request))
		return
	case request.Header.Get("Upgrade") != "":
		forwardSocket(w, request, route)
		return
	}
	// The transport would close the body, which may still have to be drained.
	onward, err := http.NewRequestWithContext(ctx, request.Method, request.URL.RequestURI(), io.NopCloser(request.Body))
	if err != nil {
		refuse(w, err)
		return
	}
	if onward.ContentLength = request.ContentLength; request.ContentLength == 0 {
		onward.Body = http.NoBody
	}
	for _, name := range []string{"Content-Type", api.ClientHeader} {
		if value := request.Header.Get(name); value != "" {
			onward.Header.Set(name, value)
		}
	}
	response, err := peer.Do(onward)
	if err != nil {
		if request.Header.Get("Origin") != "" && request.ContentLength <= maxDrained {
			_, _ = io.Copy(io.Discard, request.Body) // it may be gone
		}
		refuse(w, err)
		return
	}
	defer response.Body.Close()
	answer, inJSON := s.answers[route]
	switch {
	case inJSON && remote.NeedsVetting(answer):
		result := reflect.New(answer).Interface()
		if err := peer.Decode(ctx, response.Body, result); err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // the caller may be gone
	case inJSON:
		passOn(w, "application/json", response, http.MaxBytesReader(nil, response.Body, remote.MaxAnswer))
	case response.StatusCode == http.StatusNoContent:
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Content-Disposition", "attachment")
		passOn(w, octetStream, response, response.Body)
	}
}

// passOn sends bytes that a server has chosen. No browser takes them for a page.
func passOn(w http.ResponseWriter, contentType string, response *http.Response, content io.Reader) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	if response.ContentLength >= 0 {
		w.Header().Set("Content-Length", strconv.FormatInt(response.ContentLength, 10))
	}
	if _, err := io.Copy(w, content); err != nil && !errors.Is(err, context.Canceled) {
		panic(http.ErrAbortHandler) // or half of it would look whole
	}
}

func noRoute(request *http.Request) error {
	return api.Errorf(api.CodeNotFound, "The service has no route %s %.200s.", request.Method, request.URL.Path).
		Then("If Paddock was upgraded, run `paddock quit` and try again.")
}
