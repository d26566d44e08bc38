package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
)

// ErrQuit ends a Watch when the person has quit Paddock.
var ErrQuit = api.Errorf(api.CodeConflict, "Paddock has quit.").Then("Open it again.")

func (c *Client) socket(ctx context.Context, path string) (*websocket.Conn, error) {
	conn, _, err := websocket.Dial(ctx, base+path, &websocket.DialOptions{HTTPClient: c.http}) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, transportError(ctx, err)
	}
	conn.SetReadLimit(-1)
	return conn, nil
}

// Watch hands see the current state and each later one, until see returns
// false, ctx ends or the connection does.
func (c *Client) Watch(ctx context.Context, see func(api.State) bool) error {
	conn, err := c.socket(ctx, "/v1/events?client="+c.kind)
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // nothing is left to send
	for {
		var event api.Event
		switch err := wsjson.Read(ctx, conn, &event); {
		case err != nil:
			return transportError(ctx, err)
		case event.Type == api.EventQuit:
			c.passive.Store(true)
			return ErrQuit
		case event.Type == api.EventState && !see(*event.State):
			return nil
		}
	}
}

// Follow is a Watch that revives a service that has died, and tells lost about
// it. It returns when the person quits Paddock or ctx ends.
func (c *Client) Follow(ctx context.Context, see func(api.State), lost func(error)) {
	const shortest, longest = 100 * time.Millisecond, 10 * time.Second
	for pause := shortest; ; pause = min(2*pause, longest) {
		err := c.Watch(ctx, func(state api.State) bool {
			pause = shortest
			see(state)
			return true
		})
		if errors.Is(err, ErrQuit) || ctx.Err() != nil {
			return
		}
		lost(err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// Process is a command or a terminal in a sandbox. Writing to it feeds its input.
type Process struct {
	ctx  context.Context
	conn *websocket.Conn
}

// Exec runs a command as the person. Closing it first kills the command.
func (c *Client) Exec(ctx context.Context, name string, command api.Command) (*Process, error) {
	return c.process(ctx, sandboxPath(name)+"/exec", command)
}

// Attach joins a terminal, which runs on after Close.
func (c *Client) Attach(ctx context.Context, name, terminal string, attach api.Attach) (*Process, error) {
	return c.process(ctx, sandboxPath(name)+"/terminals/"+segment(terminal), attach)
}

func (c *Client) process(ctx context.Context, path string, open any) (*Process, error) {
	payload, err := json.Marshal(open)
	if err != nil {
		return nil, err
	}
	if len(payload) >= api.MaxMessage {
		return nil, api.Errorf(api.CodeTooLarge, "A command's arguments can hold 1 MB at most.").Then("Pass long text on standard input.")
	}
	conn, err := c.socket(ctx, path)
	if err != nil {
		return nil, err
	}
	p := &Process{ctx, conn}
	if err := p.send(api.ChannelOpen, payload); err != nil {
		p.Close()
		return nil, transportError(ctx, err)
	}
	return p, nil
}

func (p *Process) send(channel api.Channel, payload []byte) error {
	return p.conn.Write(p.ctx, websocket.MessageBinary, append([]byte{byte(channel)}, payload...))
}

func (p *Process) Write(input []byte) (int, error) {
	const piece = 64 << 10
	for sent := 0; sent < len(input); sent += piece {
		if err := p.send(api.ChannelStdin, input[sent:min(len(input), sent+piece)]); err != nil {
			return sent, err
		}
	}
	return len(input), nil
}

// EndInput makes the process read end-of-file.
func (p *Process) EndInput() error { return p.send(api.ChannelEndInput, nil) }

// Resize tells the process its terminal's new size.
func (p *Process) Resize(size api.Size) error {
	payload, _ := json.Marshal(size) // two numbers always encode
	return p.send(api.ChannelResize, payload)
}

// Wait copies the process's output until it ends, and returns its exit code.
func (p *Process) Wait(stdout, stderr io.Writer) (int, error) {
	for {
		_, message, err := p.conn.Read(p.ctx)
		if err != nil || len(message) == 0 {
			return 0, transportError(p.ctx, err)
		}
		switch payload := message[1:]; api.Channel(message[0]) {
		case api.ChannelStdout:
			_, err = stdout.Write(payload)
		case api.ChannelStderr:
			_, err = stderr.Write(payload)
		case api.ChannelEndOutput:
			if half, can := stdout.(interface{ CloseWrite() error }); can {
				err = half.CloseWrite()
			}
		case api.ChannelExit:
			var exit api.Exit
			err = json.Unmarshal(payload, &exit)
			return exit.Code, err
		case api.ChannelError:
			failure := new(api.Error)
			if err = json.Unmarshal(payload, failure); err == nil {
				err = failure
			}
		}
		if err != nil {
			return 0, err
		}
	}
}

// Close leaves the process.
func (p *Process) Close() { _ = p.conn.CloseNow() }
