package server

import (
	"context"
	"net"
	"net/http"
	"strconv"

	"github.com/coder/websocket"

	"paddock/backend/remote"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/network"
)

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
