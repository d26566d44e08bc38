package server

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
)

const (
	// A watcher gets at most one state in this time.
	eventSpacing = 40 * time.Millisecond
	// A watcher that takes no event for this long is dropped.
	eventTimeout = 30 * time.Second
)

func (s *Server) streamEvents(request *http.Request, conn *websocket.Conn) {
	ctx := conn.CloseRead(request.Context())
	location := request.URL.Query().Get("location")
	_ = s.catchUp(ctx, location) // the state says if it is down
	wake, leave := s.Notifier.watch(clientKind(request.URL.Query().Get("client")))
	defer leave()
	if request.URL.Query().Get("usage") == "true" {
		defer s.Features.Usage.Watch()()
		defer s.Remotes.WatchUsage()()
	}
	for {
		select {
		case <-wake:
		case <-ctx.Done():
			return
		}
		event := api.Event{Type: api.EventQuit, Quit: s.Notifier.quitResult()}
		if event.Quit == nil {
			state, err := s.stateAt(location)
			if err != nil {
				return
			}
			event = api.Event{Type: api.EventState, State: &state}
		}
		sending, cancel := context.WithTimeout(ctx, eventTimeout)
		err := wsjson.Write(sending, conn, event)
		cancel()
		if err != nil || event.Type == api.EventQuit {
			return
		}
		time.Sleep(eventSpacing)
	}
}
