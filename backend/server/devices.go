package server

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"paddock/backend/api"
	"paddock/backend/remote"
	"paddock/backend/remote/pairing"
	"paddock/backend/remote/resumable"
	"paddock/backend/sandbox"
)

// Devices is this computer as a server.
type Devices struct {
	Paired *pairing.Store
	// Listener is nil unless the service listens.
	Listener *pairing.Listener
	// Allows holds for paired devices. One that comes by SSH has the account's shell, and so all of it.
	Allows   api.Allowances
	Sessions resumable.Hub
}

func (s *Server) routeDevices() {
	handle(s, "listDevices", "GET /v1/devices", func(context.Context, *none) ([]api.Device, error) { return s.Devices.Paired.Devices(), nil })
	perform(s, "revokeDevice", "DELETE /v1/devices/{id}", func(_ context.Context, in *byID) error { return s.Devices.Paired.Revoke(in.ID) })
	handle(s, "inviteDevice", "POST /v1/devices/links", func(_ context.Context, in *body[api.Invite]) (api.Invitation, error) {
		if s.Devices.Listener == nil {
			return api.Invitation{}, api.Errorf(api.CodeConflict, "Paddock does not listen for devices on this computer.").
				Then("Run `paddock serve --listen :7443` first. A device with an SSH login here needs neither.")
		}
		return s.Devices.Listener.Invite(in.Body)
	})
	s.stream(sandboxes+"/{name}/ports/{port}/connection", nil, s.connectPort)
	s.mux.HandleFunc("GET "+resumable.Path, func(w http.ResponseWriter, request *http.Request) {
		id := "ssh:" + request.Header.Get(resumable.DeviceHeader)
		handler := s.deviceHandler(id, api.Allowances{Folders: true, Host: true, Loopback: true})
		if err := s.Devices.Sessions.Admit(context.Background(), w, request, id, handler); err != nil {
			refuse(w, err)
		}
	})
}

// AdmitDevice serves a paired device.
func (s *Server) AdmitDevice(authorized context.Context, w http.ResponseWriter, request *http.Request, id string) error {
	return s.Devices.Sessions.Admit(authorized, w, request, id, s.deviceHandler(id, s.Devices.Allows))
}

func (s *Server) deviceHandler(id string, allows api.Allowances) http.Handler {
	handler := http.NewServeMux()
	handler.HandleFunc("GET "+remote.ReportsPath, socket(func(request *http.Request, conn *websocket.Conn) {
		s.streamReports(request.Context(), conn, allows)
	}))
	handler.HandleFunc("DELETE "+remote.LeavePath, func(w http.ResponseWriter, _ *http.Request) {
		if err := s.Devices.Paired.Revoke(id); err != nil {
			refuse(w, err)
		}
	})
	handler.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		_, route := s.mux.Handler(request)
		if err := (&deviceCall{Server: s, allows: allows, request: request}).admit(route); err != nil {
			refuse(w, err)
			return
		}
		ctx := context.WithValue(sandbox.ForDevice(request.Context()), allowsKey{}, allows)
		if request.Method != http.MethodGet || route == "GET "+sandboxes+"/{name}/exec" {
			var done context.CancelFunc
			ctx, done = resumable.Outlive(ctx)
			defer done()
		}
		s.mux.ServeHTTP(w, request.WithContext(ctx))
	})
	return handler
}
