package server

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/coder/websocket"

	"paddock/backend/api"
	"paddock/backend/link"
)

// A program writes without end and reads nothing. Its viewer must get no more than it has room for, also with a long paste waiting.
func TestOutputKeepsPaceWithAPage(t *testing.T) {
	here, there := net.Pipe()
	guest, _ := link.GuestEnd(there)
	go guest.Serve(func(stream *link.Stream, _ link.Request) error {
		for {
			if err := stream.Send(api.ChannelStdout, make([]byte, 32<<10)); err != nil {
				return err
			}
		}
	})
	service, err := link.ServiceEnd(here)
	if err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	server := httptest.NewServer(processSocket(func(*http.Request, api.Attach) (*link.Process, error) {
		return service.Start(link.OpTerminal, nil)
	}))
	defer server.Close()
	ctx := context.Background()
	conn, _, err := websocket.Dial(ctx, server.URL, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		t.Fatal(err)
	}
	defer conn.CloseNow() //nolint:errcheck // the test is over
	conn.SetReadLimit(-1)
	send := func(channel api.Channel, payload []byte) {
		_ = conn.Write(ctx, websocket.MessageBinary, append([]byte{byte(channel)}, payload...)) // Read reports it
	}
	receive := func() []byte {
		_, message, err := conn.Read(ctx)
		if err != nil {
			t.Fatal(err)
		}
		return message
	}

	send(api.ChannelOpen, []byte(`{"paced": true}`))
	paste := make([]byte, api.MaxMessage-1)
	for range 4 {
		for got := 0; got < maxUnshown; {
			got += len(receive()) - 1
		}
		send(api.ChannelStdin, paste)
		send(api.ChannelShown, []byte(strconv.Itoa(maxUnshown)))
	}
	for got := 0; got < maxUnshown; {
		got += len(receive()) - 1
	}
	// The refusal of too much input is the next message only if no more output was sent.
	for range maxWaitingInput/len(paste) - 3 {
		send(api.ChannelStdin, paste)
	}
	var refusal api.Error
	if message := receive(); json.Unmarshal(message[1:], &refusal) != nil || refusal.Code != api.CodeTooLarge {
		t.Errorf("got %d bytes on channel %d", len(message), message[0])
	}
}
