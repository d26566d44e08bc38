package server

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"paddock/backend/api"
)

const (
	// openHeader carries a process's first message with the request itself, which saves a round trip.
	openHeader    = "Paddock-Open"
	maxOpenHeader = 32 << 10
)

// firstMessage is the one that says what to run.
func firstMessage(request *http.Request, conn *websocket.Conn) ([]byte, error) {
	if early := request.Header.Get(openHeader); early != "" {
		return base64.StdEncoding.DecodeString(early)
	}
	ctx, cancel := context.WithTimeout(request.Context(), 30*time.Second)
	defer cancel()
	_, first, err := conn.Read(ctx)
	return first, err
}

func forwardSocket(w http.ResponseWriter, request *http.Request, route string) {
	if strings.HasSuffix(route, "/exec") || strings.HasSuffix(route, "/login") || strings.HasSuffix(route, "/terminals/{id}") {
		socket(forwardProcess)(w, request)
		return
	}
	there, err := peerOf(request.Context()).Socket(request.Context(), request.URL.RequestURI(), nil)
	if err != nil {
		refuse(w, err)
		return
	}
	defer there.CloseNow() //nolint:errcheck // nothing is left to send
	there.SetReadLimit(64 << 20)
	socket(func(request *http.Request, here *websocket.Conn) { joinSockets(request.Context(), here, there) })(w, request)
}

// forwardProcess starts a process on a remote, once. If the connection is lost for good it says so, and tries nothing again.
func forwardProcess(request *http.Request, here *websocket.Conn) {
	ctx, peer, header := request.Context(), peerOf(request.Context()), http.Header{}
	first, err := firstMessage(request, here)
	if err != nil {
		return
	}
	early := len(first) > 0 && len(first) <= maxOpenHeader
	if early {
		header.Set(openHeader, base64.StdEncoding.EncodeToString(first))
	}
	there, err := peer.Socket(ctx, request.URL.RequestURI(), header)
	if err == nil {
		defer there.CloseNow() //nolint:errcheck // nothing is left to send
		if !early {
			_ = there.Write(ctx, websocket.MessageBinary, first) // joinSockets meets a broken stream
		}
		if last := joinSockets(ctx, here, there); last == api.ChannelExit || last == api.ChannelError {
			return
		}
		err = peer.Lost(ctx)
	}
	payload, _ := json.Marshal(worded(err))
	_ = here.Write(ctx, websocket.MessageBinary, append([]byte{byte(api.ChannelError)}, payload...)) // the client may be gone
}

// joinSockets passes messages both ways until either side ends, and returns the first byte of the server's last.
func joinSockets(ctx context.Context, here, there *websocket.Conn) (last api.Channel) {
	go func() {
		for {
			kind, message, err := here.Read(ctx)
			if err != nil {
				_ = there.CloseNow()
				return
			}
			_ = there.Write(ctx, kind, message) // its last words may still be on their way
		}
	}()
	for {
		kind, message, err := there.Read(ctx)
		if err != nil || here.Write(ctx, kind, message) != nil {
			return last
		}
		if len(message) > 0 {
			last = api.Channel(message[0])
		}
	}
}
