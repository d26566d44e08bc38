package chat

import (
	"context"
	"strings"
	"sync"

	"paddock/backend/agent/approval"
	"paddock/backend/agent/toolspec"
	"paddock/backend/api"
	"paddock/backend/store"
)

const (
	maxTogether = 8
	// maxLive is how much of a running command's output is shown.
	maxLive     = 16 << 10
	cutArgument = "This call was not run: your reply reached its limit before the arguments were whole. " +
		"Send less at once, such as a long file in several edits."
)

// runCalls runs a reply's calls in order, and those that only read side by side. It counts those that could be read.
func (u *turn) runCalls(ctx context.Context, seqs []int, cutShort bool) (sound int, err error) {
	_, items := u.snapshot()
	var readers sync.WaitGroup
	places := make(chan struct{}, maxTogether)
	for _, seq := range seqs {
		item := items[seq]
		arguments, fault := u.checkArguments(item.Call.Tool, item.Arguments)
		if fault != "" {
			if cutShort && seq == seqs[len(seqs)-1] {
				fault = cutArgument
			}
			u.finishCall(item, api.ChatCall{State: api.CallFailed, Output: fault})
			continue
		}
		sound++
		if spec, _ := toolspec.Find(item.Call.Tool); spec.ReadOnly {
			places <- struct{}{}
			readers.Go(func() {
				u.runCall(ctx, item, arguments)
				<-places
			})
			continue
		}
		readers.Wait()
		u.runCall(ctx, item, arguments)
	}
	readers.Wait()
	if ctx.Err() != nil {
		return sound, ctx.Err()
	}
	return sound, u.commit(func() {})
}

// runCall leaves a call that the turn's end has cut off as it stands, for finish.
func (u *turn) runCall(ctx context.Context, item store.ChatItem, arguments []byte) {
	if ctx.Err() != nil {
		return
	}
	ctx = approval.ForCall(ctx, api.CallRef{Conversation: u.id, Seq: item.Seq})
	run, state := u.useFileTool, api.CallRunning
	if item.Call.Tool == "exec" {
		run, state = u.exec, api.CallWaiting
	} else if u.isMCP(item.Call.Tool) {
		run = u.useMCP
	}
	// Stored first, so that after a crash the model is told that it may have run.
	var result api.ChatCall
	err := u.commit(func() { u.edit(item.Seq).Call.State = state })
	if err == nil {
		result, err = run(ctx, item, arguments)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return
	case api.HasCode(err, api.CodeForbidden):
		result = api.ChatCall{State: api.CallDenied, Output: err.Error()}
	case err != nil:
		result = api.ChatCall{State: api.CallFailed, Output: api.AsError(err).Error()}
	}
	u.finishCall(item, result)
}

func (u *turn) finishCall(item store.ChatItem, result api.ChatCall) {
	result.Tool, result.Subject, result.Output = item.Call.Tool, item.Call.Subject, shorten(u.endpoint.hide(result.Output), maxResult)
	_ = u.commit(func() { u.edit(item.Seq).Call = result }) // runCalls commits again, and reports
}

func (u *turn) exec(ctx context.Context, item store.ChatItem, arguments []byte) (api.ChatCall, error) {
	allowed := false
	result, err := u.parts.Sandboxes.WatchExec(ctx, u.sandbox.Name, api.BuiltInAgent, decode[api.ExecArgs](arguments), func(text string) {
		if !allowed {
			allowed = true
			_ = u.commit(func() { u.edit(item.Seq).Call.State = api.CallRunning })
		}
		u.progress(func() {
			call := &u.edit(item.Seq).Call
			output := u.endpoint.hide(call.Output + text)
			call.Output = strings.ToValidUTF8(output[max(0, len(output)-maxLive):], "")
		})
	})
	if !allowed {
		return api.ChatCall{State: api.CallDenied, Output: result.Stderr}, err
	}
	output := result.Stdout
	if output != "" && result.Stderr != "" {
		output = strings.TrimSuffix(output, "\n") + "\n[stderr]\n"
	}
	return api.ChatCall{State: api.CallDone, Output: output + result.Stderr, ExitCode: &result.ExitCode}, err
}
