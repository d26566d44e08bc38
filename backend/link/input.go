package link

import (
	"cmp"
	"context"
	"encoding/json"
	"io"

	"paddock/backend/api"
)

// ScriptWithInput is Script for a process that reads input, if that is not nil.
func (s *Session) ScriptWithInput(ctx context.Context, run Run, input io.Reader, w io.Writer) (int, error) {
	run.Stdin = input != nil
	p, err := s.Start(OpRun, run)
	if err != nil {
		return 0, err
	}
	defer p.Close()
	defer context.AfterFunc(ctx, p.Close)()
	if run.Stdin {
		go func() {
			// The process finds its input cut short, and Receive reports a broken link.
			_, _ = io.Copy(stdin{p}, input)
			_ = p.Send(api.ChannelEndInput, nil)
		}()
	}
	for {
		channel, payload, err := p.Receive()
		if err != nil {
			return 0, cmp.Or(ctx.Err(), err)
		}
		if channel == api.ChannelExit {
			var exit api.Exit
			err := json.Unmarshal(payload, &exit)
			return exit.Code, err
		}
		if _, err := w.Write(payload); err != nil {
			return 0, err
		}
	}
}

type stdin struct{ *Process }

func (in stdin) Write(data []byte) (int, error) { return len(data), in.Send(api.ChannelStdin, data) }
