//go:build unix

package idle

import (
	"net"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/guest"
	"paddock/backend/link"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func linkToGuest(t *testing.T) *link.Session {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		guest.ServeOn(t.Context(), listener, nil)
		listener.Close()
	}()
	t.Cleanup(func() { <-ended })
	conn, err := net.Dial("tcp", listener.Addr().String())
	check(t, err)
	session, err := link.ServiceEnd(conn)
	check(t, err)
	t.Cleanup(session.Close)
	check(t, session.Call(t.Context(), link.OpHello, link.Hello{Workdir: t.TempDir()}, nil))
	return session
}

func TestOnlyAForegroundCommandOfTheGuestsTerminalsIsAJob(t *testing.T) {
	session := linkToGuest(t)
	if hasJob(t.Context(), session) {
		t.Error("a guest with no terminal has a job")
	}
	for script, want := range map[string]bool{
		`set -m; sleep 600 & echo ready; read line; kill $!`: false,
		`set -m; sh -c 'echo ready; read line'; :`:           true,
	} {
		terminal, err := session.Open(link.OpTerminal, link.Terminal{ID: "shell", Argv: []string{"sh", "-c", script}})
		check(t, err)
		for shown := ""; !strings.Contains(shown, "ready"); {
			_, output, err := terminal.Receive()
			check(t, err)
			shown += string(output)
		}
		if got := hasJob(t.Context(), session); got != want {
			t.Errorf("%s: has a job is %t", script, got)
		}
		check(t, terminal.Send(api.ChannelStdin, []byte("\n")))
		for channel := api.ChannelStdout; channel != api.ChannelExit; {
			channel, _, err = terminal.Receive()
			check(t, err)
		}
		check(t, session.Call(t.Context(), link.OpCloseTerminal, "shell", nil))
	}
	if session.Close(); !hasJob(t.Context(), session) {
		t.Error("a guest that cannot say is taken to be idle")
	}
}
