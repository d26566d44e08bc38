package relay

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

func TestProgramsOwnForwardingHeadersPass(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprint(w, request.Header["X-Forwarded-Proto"], request.Header["X-Forwarded-For"])
	})
	if got := r.do(request("https://api.example.com", "X-Forwarded-Proto", "https")); got.body != "[https] []" {
		t.Errorf("%+v", got)
	}
}

// hungUp is a server that has refused an upload. The failed write is noticed before the reply.
type hungUp struct {
	net.Conn
	reply io.Reader
}

func (hungUp) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }
func (hungUp) Close() error              { return nil }

func (c hungUp) Read(buffer []byte) (int, error) {
	time.Sleep(100 * time.Millisecond)
	return c.reply.Read(buffer)
}

func TestReplyOfAServerThatRefusesAnUploadArrives(t *testing.T) {
	outer := newRig(t, witness)
	synctest.Test(t, func(t *testing.T) {
		relay := outer.newRelay(t.TempDir())
		relay.outside.dial = func(context.Context, string, string) (net.Conn, error) {
			return hungUp{reply: strings.NewReader("HTTP/1.1 413 Too Large\r\nContent-Length: 7\r\nConnection: close\r\n\r\ntoo big")}, nil
		}
		near, far := net.Pipe()
		client := link.NewStream(near).Pipe()
		go relay.Serve(link.NewStream(far).Pipe(), "", func() Grant { return Grant{Mode: api.NetOpen} })
		fmt.Fprint(client, "PUT http://a.example/ HTTP/1.0\r\nContent-Length: 4\r\n\r\nmuch")
		if got, err := io.ReadAll(client); err != nil || !strings.HasSuffix(string(got), "too big") {
			t.Errorf("%q, %v", got, err)
		}
		client.Abort()
		time.Sleep(time.Minute)
	})
}
