package history

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

const maxUnreadableShown = 50

func (f *Feature) waiver() undo.Waiver {
	record := f.Sandbox.Record()
	return undo.Waiver{Everything: record.Unprotected, Unreadable: record.Unreadable}
}

// follow stores what changes in the sandbox's folders from now until it stops, and holds it up while that fails.
func (f *Feature) follow() {
	f.Work().Follow(f.Sandbox.Context(), func(ctx context.Context, gap undo.Gap) {
		if f.Places.check() != nil {
			return // it is being stopped
		}
		f.Reconsider()
		f.askToGoOn(ctx, gap)
		if <-ctx.Done(); f.Sandbox.Context().Err() == nil {
			f.Reconsider()
		}
	})
}

// MustPause is false of a sandbox in which nothing has run yet: there it is enough that nothing starts.
func (f *Feature) MustPause() bool { return !f.unused.Load() && f.Work().Exposed() != nil }

// askToGoOn shows a card until it is answered or ctx ends.
func (f *Feature) askToGoOn(ctx context.Context, gap undo.Gap) {
	s := f.Sandbox
	request := approval.Request{
		Sandbox: s.Name, Requester: "The sandbox", Kind: api.KindFile, Action: "change files that cannot be brought back",
		Subject: s.Record().Folders[0].Path, Accept: "Go on without undo", Refuse: "Stop the sandbox",
		Reason: gap.Cause().Error() + " The sandbox then goes on by itself.",
	}
	switch {
	case gap.Failure != nil:
		gap.Unreadable = nil // they are asked about next
	case len(gap.Unreadable) == 1:
		request.Subject = gap.Unreadable[0]
	default:
		for _, path := range gap.Unreadable[:min(len(gap.Unreadable), maxUnreadableShown)] {
			request.Detail += visible.Text(path) + "\n"
		}
		request.Detail = strings.TrimSuffix(request.Detail, "\n")
	}
	// Not the ruling, which is no yes unless it is logged: on a full disk that fails too.
	request.Act = func(allowed bool) (string, error) {
		if allowed {
			f.Work().Waive(gap)
		}
		go f.carryOut(gap, allowed)
		return "", nil
	}
	_, _ = s.Manager.Approvals.Decide(ctx, request)
}

func (f *Feature) carryOut(gap undo.Gap, allowed bool) {
	var err error
	switch {
	case !allowed:
		if f.Sandbox.Record().Unattended {
			note := "It is unattended, and was stopped because its work could not be undone. " + gap.Cause().Error()
			f.Sandbox.Note(func(r *store.Sandbox) { r.StopNote = note })
		}
		_, err = f.Sandbox.Stop()
	case len(gap.Unreadable) > 0:
		err = f.Sandbox.Save(func(r *store.Sandbox) { r.Unreadable = slices.Concat(r.Unreadable, gap.Unreadable) })
	}
	if err != nil {
		slog.Warn("an answer about unprotected files was not carried out in full", "sandbox", f.Sandbox.Name, "error", err)
	}
}

// Admit spares a caller the refusal of a sandbox whose gap has just been closed or waived.
func (f *Feature) Admit(ctx context.Context) error {
	pause := f.Sandbox.Status().Pause
	if pause == nil || pause.Reason.Code != api.CodeUnprotected {
		return nil
	}
	if h := f.Work(); h.Check(f.Sandbox.Context()) == nil {
		return h.AwaitProtection(ctx)
	}
	return nil
}

// Begin has start take the checkpoint before something runs in the sandbox. It fails at once while that could not be undone.
func (f *Feature) Begin(start func(undo.Sandbox) error) error {
	if err := f.Places.check(); err != nil {
		return err
	}
	f.Git.active()
	if err := start(f.Work()); err != nil {
		return err
	}
	if f.unused.Swap(false) && f.MustPause() { // the gap came in between
		f.Reconsider()
	}
	return nil
}

// BeginWhenProtected is Begin for an agent, which waits as it does for any card.
func (f *Feature) BeginWhenProtected(ctx context.Context, start func(undo.Sandbox) error) error {
	for {
		if err := f.Begin(start); !api.HasCode(err, api.CodeUnprotected) {
			return err
		}
		if err := f.Work().AwaitProtection(ctx); err != nil {
			return err
		}
	}
}

// AwaitProtection returns once nothing holds the sandbox up.
func (f *Feature) AwaitProtection(ctx context.Context) error { return f.Work().AwaitProtection(ctx) }

// Record takes a checkpoint of what has changed. If that fails, the sandbox is held up.
func (f *Feature) Record(ctx context.Context) {
	if end, err := f.Work().Call(ctx, undo.Person, "show"); err == nil {
		end()
	}
}
