package server

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
	"paddock/backend/remote"
	"paddock/backend/remote/pairing"
	"paddock/backend/remote/resumable"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/network"
)

// Devices is this computer as a server.
type Devices struct {
	Book *pairing.Book
	// Door is nil unless the service listens.
	Door *pairing.Door
	// Allows holds for paired devices. One that comes by SSH has the account's shell, and so all of it.
	Allows api.Allowances
	Trunks resumable.Hub
}

func (s *Server) routeDevices() {
	handle(s, "listDevices", "GET /v1/devices", func(context.Context, *none) ([]api.Device, error) { return s.Devices.Book.Devices(), nil })
	perform(s, "revokeDevice", "DELETE /v1/devices/{id}", func(_ context.Context, in *byID) error { return s.Devices.Book.Revoke(in.ID) })
	handle(s, "inviteDevice", "POST /v1/devices/links", func(_ context.Context, in *body[api.Invite]) (api.Invitation, error) {
		if s.Devices.Door == nil {
			return api.Invitation{}, api.Errorf(api.CodeConflict, "Paddock does not listen for devices on this computer.").
				Then("Run `paddock serve --listen :7443` first. A device with an SSH login here needs neither.")
		}
		return s.Devices.Door.Invite(in.Body)
	})
	s.stream(sandboxes+"/{name}/ports/{port}/connection", nil, s.connectPort)
	s.mux.HandleFunc("GET "+resumable.Path, func(w http.ResponseWriter, request *http.Request) {
		id := "ssh:" + request.Header.Get(resumable.DeviceHeader)
		door := s.deviceDoor(id, api.Allowances{Folders: true, Host: true, Loopback: true})
		if err := s.Devices.Trunks.Admit(context.Background(), w, request, id, door); err != nil {
			refuse(w, err)
		}
	})
}

// AdmitDevice serves a paired device.
func (s *Server) AdmitDevice(welcome context.Context, w http.ResponseWriter, request *http.Request, id string) error {
	return s.Devices.Trunks.Admit(welcome, w, request, id, s.deviceDoor(id, s.Devices.Allows))
}

func (s *Server) deviceDoor(id string, allows api.Allowances) http.Handler {
	door := http.NewServeMux()
	door.HandleFunc("GET "+remote.ReportsPath, socket(func(request *http.Request, conn *websocket.Conn) { s.streamReports(request.Context(), conn, allows) }))
	door.HandleFunc("DELETE "+remote.LeavePath, func(w http.ResponseWriter, _ *http.Request) {
		if err := s.Devices.Book.Revoke(id); err != nil {
			refuse(w, err)
		}
	})
	door.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		_, route := s.mux.Handler(request)
		if err := (&visit{Server: s, allows: allows, request: request}).admit(route); err != nil {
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
	return door
}

// streamReports tells a device this machine's own state: at each change, and for each of its wishes.
func (s *Server) streamReports(ctx context.Context, conn *websocket.Conn, allows api.Allowances) {
	ctx, cancel := resumable.WhilePresent(context.WithValue(ctx, allowsKey{}, allows)) // or usage would be sampled for nobody
	defer cancel()
	wake, leave := s.News.watch("device")
	defer leave()
	var wished atomic.Int64
	asked := make(chan struct{}, 1)
	go func() {
		defer cancel()
		s.readWishes(ctx, conn, func(number int) {
			if wished.Swap(int64(number)) != int64(number) && len(asked) == 0 {
				asked <- struct{}{}
			}
		})
	}()
	for {
		report := remote.Report{Answers: int(wished.Load()), Allows: allows, Quit: s.News.quitting()}
		var err error
		if report.State, err = s.state(); err != nil {
			return
		}
		report.State.Approvals = forDevice(ctx, s, report.State.Approvals, approvalOrigin)
		if wsjson.Write(ctx, conn, report) != nil || report.Quit {
			return
		}
		// Only a wish cuts the pause between two reports short.
		select {
		case <-asked:
			continue
		case <-time.After(eventSpacing):
		}
		select {
		case <-asked:
		case <-wake:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) readWishes(ctx context.Context, conn *websocket.Conn, heard func(number int)) {
	var stopSampling func()
	for {
		var wish remote.Wish
		err := wsjson.Read(ctx, conn, &wish)
		if wanted := wish.Usage && err == nil; wanted && stopSampling == nil {
			stopSampling = s.Features.Usage.Watch()
		} else if !wanted && stopSampling != nil {
			stopSampling()
			stopSampling = nil
		}
		if err != nil {
			return
		}
		heard(wish.Number)
	}
}

func (s *Server) connectPort(w http.ResponseWriter, request *http.Request) {
	number, _ := strconv.Atoi(request.PathValue("port")) // nothing listens on 0
	inside, err := s.dialPort(request.Context(), request.PathValue("name"), number)
	if err != nil {
		refuse(w, err)
		return
	}
	defer inside.Close()
	socket(func(request *http.Request, conn *websocket.Conn) { remote.ServePort(request.Context(), conn, inside) })(w, request)
}

func (s *Server) dialPort(ctx context.Context, name string, inside int) (net.Conn, error) {
	f, err := sandbox.Find[*network.Feature](s.Sandboxes, name)
	if err != nil {
		return nil, err
	}
	return f.Dial(ctx, inside)
}
