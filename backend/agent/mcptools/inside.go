package mcptools

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/api"
	"paddock/backend/link"
)

const maxMessage = 16 << 20

// Inside is the way into a sandbox.
type Inside struct {
	Session *link.Session
	// Life ends with the link.
	Life context.Context
	// Authorities are those that the sandbox trusts, beside the system's.
	Authorities func() []byte
}

func (in Inside) transport(life context.Context, server api.MCPServer, complaints *lastWords) (mcp.Transport, error) {
	if server.URL != "" {
		client := &http.Client{Transport: webServer{server, in.web(life, complaints)}}
		return &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client, DisableStandaloneSSE: true}, nil
	}
	run := link.Run{Argv: server.Command}
	for name, value := range server.Env {
		run.Env = append(run.Env, name+"="+value)
	}
	conn, err := in.start(life, run, complaints)
	if err != nil {
		return nil, err
	}
	return &mcp.IOTransport{Reader: messagesOf(conn), Writer: conn, MaxLineLength: maxMessage}, nil
}

// start runs a process as the agent, and returns its standard input and output. Closing them ends it, and so does the end of life.
func (in Inside) start(life context.Context, run link.Run, complaints io.Writer) (net.Conn, error) {
	run.Stdin = true
	process, err := in.Session.Start(link.OpRun, run)
	if err != nil {
		return nil, err
	}
	ours, theirs := net.Pipe()
	forget := context.AfterFunc(life, func() {
		theirs.Close()
		process.Close()
	})
	go func() {
		defer process.Close()
		buffer := make([]byte, 32<<10)
		for {
			count, err := theirs.Read(buffer)
			if err != nil || process.Send(api.ChannelStdin, buffer[:count]) != nil {
				return
			}
		}
	}()
	go func() {
		defer forget()
		defer process.Close()
		defer theirs.Close()
		outputs := map[api.Channel]io.Writer{api.ChannelStdout: theirs, api.ChannelStderr: complaints}
		for {
			channel, payload, err := process.Receive()
			if _, worded := errors.AsType[*api.Error](err); worded && !api.HasCode(err, api.CodeLost) {
				_, _ = io.WriteString(complaints, err.Error()) // as that there is no such program
			}
			if err != nil || outputs[channel] == nil {
				return
			}
			if _, err := outputs[channel].Write(payload); err != nil {
				return
			}
		}
	}()
	return ours, nil
}

// messagesOf leaves out the lines that a server logs to its standard output, as other clients do.
func messagesOf(output io.Reader) io.ReadCloser {
	messages, w := io.Pipe()
	go func() {
		lines := bufio.NewScanner(output)
		lines.Buffer(nil, maxMessage)
		for lines.Scan() {
			if line := bytes.TrimSpace(lines.Bytes()); bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
				if _, err := io.WriteString(w, string(line)+"\n"); err != nil {
					return
				}
			}
		}
		w.CloseWithError(lines.Err())
	}()
	return messages
}

// web connects as a program inside would, so the sandbox's rules hold and the relay adds its keys.
func (in Inside) web(life context.Context, complaints io.Writer) *http.Transport {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	roots.AppendCertsFromPEM(in.Authorities())
	return &http.Transport{
		Proxy: func(request *http.Request) (proxy *url.URL, _ error) {
			if host := request.URL.Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
				proxy = &url.URL{Scheme: "http", Host: link.ProxyAddr}
			}
			return proxy, nil
		},
		DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
			return in.start(life, link.Run{Argv: []string{link.GuestPath, link.ConnectCommand, address}}, complaints)
		},
		TLSClientConfig: &tls.Config{RootCAs: roots}, IdleConnTimeout: time.Minute,
	}
}

// webServer adds a server's headers to the requests for its own host, and bounds the replies.
type webServer struct {
	server api.MCPServer
	next   http.RoundTripper
}

func (w webServer) RoundTrip(request *http.Request) (*http.Response, error) {
	if own, err := url.Parse(w.server.URL); err == nil && own.Host == request.URL.Host {
		request = request.Clone(request.Context())
		for name, value := range w.server.Headers {
			request.Header.Set(name, value)
		}
	}
	response, err := w.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessage)
	}
	return response, err
}

// lastWords keeps the end of a server's standard error.
type lastWords struct {
	mu   sync.Mutex
	text string
}

func (l *lastWords) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text += string(text)
	l.text = l.text[max(0, len(l.text)-500):]
	return len(text), nil
}

func (l *lastWords) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(l.text, ""))
}
