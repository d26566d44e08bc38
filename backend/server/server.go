// Package server is the service's HTTP API, behind two listeners: a socket that only
// the user can open, and loopback HTTP with a token, for the web frontend.
package server

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"paddock/backend/agent"
	"paddock/backend/agent/approval"
	"paddock/backend/agent/chat"
	"paddock/backend/api"
	"paddock/backend/engine/choice"
	"paddock/backend/engine/cleanup"
	"paddock/backend/engine/doctor"
	"paddock/backend/engine/image"
	"paddock/backend/folder/remotecopy"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/remote"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/features"
	"paddock/backend/store"
)

const local = "/v1/" + api.Local

// Parts are what the handlers call.
type Parts struct {
	Service      api.Service
	Store        *store.Store
	Sandboxes    *sandbox.Manager
	Features     *features.Shared
	Engines      *choice.Chooser
	Images       *image.Manager
	Storage      *cleanup.Cleaner
	Reserve      *cleanup.Reserve
	Checker      *doctor.Checker
	Approvals    *approval.Queue
	Relay        *relay.Relay
	Vault        *secret.Vault
	Access       agent.Access
	Chat         *chat.Agent
	Notifier     *Notifier
	Remotes      *remote.Registry
	RemoteCopies *remotecopy.Manager
	Devices      *Devices
	Frontend     fs.FS
	// WebAddress is the loopback address of the web listener.
	WebAddress string
	// Quit stops the sandboxes, and then ends the service.
	Quit func() error
}

// Server holds the routes.
type Server struct {
	Parts
	mux *http.ServeMux
	api huma.API
	web *webAuth
	// answers has the type of each route that answers with JSON.
	answers map[string]reflect.Type
	aimed   *Server
}

// New registers every route.
func New(parts Parts) *Server {
	configureHuma()
	config := huma.DefaultConfig("Paddock", "1")
	config.CreateHooks, config.DocsPath, config.SchemasPath, config.OpenAPIPath = nil, "", "", "/v1/openapi"
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[statusError](), reflect.TypeFor[api.Error]())
	s := &Server{Parts: parts, mux: http.NewServeMux(), web: newWebAuth(parts.WebAddress), answers: map[string]reflect.Type{}}
	s.api = humago.New(s.mux, config)
	s.api.UseMiddleware(noteName)
	s.routeService()
	s.routeRecovery()
	s.routeSetUp()
	s.routeEngines()
	s.routeAgents()
	s.routeSandboxes()
	s.routeDisk()
	s.routeProject()
	s.routeProjectFile()
	s.routeTools()
	s.routeApprovals()
	s.routeMCPServers()
	s.routeSecrets()
	s.routeNetwork()
	s.routeHistory()
	s.routeCopies()
	s.routeChat()
	s.routeFiles()
	s.routeStorage()
	s.routeStreams()
	s.routeTerminals()
	s.routeEditors()
	s.routeRemotes()
	s.routeDotfiles()
	s.mux.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		if !s.aim(w, request) {
			refuse(w, noRoute(request))
		}
	})
	return s
}

// SocketHandler serves callers whom the operating system has already admitted.
func (s *Server) SocketHandler() http.Handler { return withProfiles(s.mux) }

// OpenAPI describes the routes.
func (s *Server) OpenAPI() ([]byte, error) { return json.MarshalIndent(s.api.OpenAPI(), "", "  ") }
