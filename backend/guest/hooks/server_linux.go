package hooks

import (
	"context"
	"errors"
	"net"
	"time"

	"paddock/backend/api"
	"paddock/backend/guest/internal/unixsock"
	"paddock/backend/link"
)

const gateSocket = link.RunDir + "/gate.sock"

// Start serves the agents' hooks, for as long as the process runs.
func Start(ask link.Asker) (*Turns, error) {
	listener, err := unixsock.Listen(gateSocket, 0o666)
	if err != nil {
		return nil, err
	}
	t := newTurns()
	t.forward = func(ctx context.Context, timeout time.Duration, op link.Op, args, result any) error {
		return forward(ctx, ask, timeout, op, args, result)
	}
	go link.Accept(listener, func(conn net.Conn) { link.NewStream(conn).Serve(t.answerHook) })
	return t, nil
}

// answerHook serves the agents' hooks.
func (t *Turns) answerHook(hook *link.Stream, request link.Request) error {
	ctx, cancel := context.WithCancel(hook.UntilPeerLeaves(context.Background()))
	defer cancel()
	if request.Op == link.OpTurn {
		return link.WithArgs(request, func(report turnReport) error {
			if err := t.handleReport(ctx, report); err != nil {
				return err
			}
			return hook.Reply(nil)
		})
	}
	return link.WithArgs(request, func(gate link.Gate) error {
		defer context.AfterFunc(t.lifeOf(gate.Agent), cancel)()
		var ruling link.Ruling
		if err := t.forward(ctx, link.RestartTimeout, link.OpGate, gate, &ruling); ctx.Err() != nil {
			ruling = link.Ruling{Reason: "The turn ended before this command was approved, so it did not run."}
		} else if err != nil {
			return err
		}
		if !ruling.Allow && !gate.Hook {
			t.Notice("Not run: " + head(gate.Command, maxSubject) + "\n" + ruling.Reason)
		}
		return hook.Reply(ruling)
	})
}

// forward puts a hook's request to the service, and again to the next one if that one dies.
func forward(ctx context.Context, ask link.Asker, timeout time.Duration, op link.Op, args, result any) error {
	for range 10 {
		stream, err := ask(ctx, timeout, op, args)
		if err != nil {
			break
		}
		err = stream.Await(ctx, result, nil)
		stream.Close()
		if !errors.Is(err, link.ErrBroken) {
			return err
		}
	}
	return api.Errorf(api.CodeUnavailable, "Paddock's service is not running.").Then("Ask the user to open Paddock.")
}
