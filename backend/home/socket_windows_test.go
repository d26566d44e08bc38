package home

import (
	"io"
	"testing"
)

func TestTheFirstClientOfThePipeIsServed(t *testing.T) {
	h := At(t.TempDir())
	listener, err := h.Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if second, err := h.Listen(); err == nil {
		second.Close()
		t.Error("a second service has taken the pipe")
	}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.WriteString(conn, "hello") // the client says if it is missing
			_, _ = io.Copy(io.Discard, conn)
			conn.Close()
		}
	}()
	conn, err := h.Dial(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if said, err := io.ReadAll(io.LimitReader(conn, 5)); string(said) != "hello" {
		t.Errorf("it said %q: %v", said, err)
	}
}
