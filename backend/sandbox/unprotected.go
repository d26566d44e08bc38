package sandbox

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/sandbox/diskcap"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

const maxUnreadableShown = 50

// followFolders stores what changes in a sandbox's folders from now until it stops, and holds it up while that fails.
func (m *Manager) followFolders(b *box) {
	m.historyOf(m.read(b).record).Follow(m.ctx, func(ctx context.Context, gap undo.Gap) {
		if m.checkPlaces(b) != nil {
			return // it is being stopped
		}
		m.pauseIfExposed(b)
		m.askToGoOn(ctx, b, gap)
		if <-ctx.Done(); m.ctx.Err() == nil {
			m.pauseIfExposed(b)
		}
	})
}

// mustPause is false of a sandbox in which nothing has run yet: there it is enough that nothing starts.
func (m *Manager) mustPause(b *box) bool {
	return !b.unused.Load() && m.historyOf(m.read(b).record).Exposed() != nil
}

func (m *Manager) pauseIfExposed(b *box) {
	if s := m.read(b); s.disk.watch != nil {
		if err := s.disk.watch.Reconsider(); err != nil {
			slog.Warn("a sandbox whose changes cannot be undone was not paused, or not resumed", "sandbox", s.record.Name, "error", err)
		}
	}
}

// askToGoOn shows a card until it is answered or ctx ends.
func (m *Manager) askToGoOn(ctx context.Context, b *box, gap undo.Gap) {
	record, cause := m.read(b).record, gap.Cause()
	request := approval.Request{
		Sandbox: record.Name, Requester: "The sandbox", Kind: api.KindFile, Action: "change files that cannot be brought back",
		Subject: record.Folders[0].Path, Accept: "Go on without undo", Refuse: "Stop the sandbox",
		Reason: cause.Error() + " The sandbox then goes on by itself.",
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
			m.historyOf(record).Waive(gap)
		}
		go m.actOnGapAnswer(record.Name, gap, allowed)
		return "", nil
	}
	_, _ = m.parts.Desk.Decide(ctx, request)
}

func (m *Manager) actOnGapAnswer(name string, gap undo.Gap, allowed bool) {
	var err error
	switch {
	case !allowed:
		_, err = m.Stop(name)
	case len(gap.Unreadable) > 0:
		_, err = m.act(name, func(b *box) error {
			return m.save(b, func(r *store.Sandbox) { r.Unreadable = slices.Concat(r.Unreadable, gap.Unreadable) })
		})
	}
	if err != nil {
		slog.Warn("an answer about unprotected files was not carried out in full", "sandbox", name, "error", err)
	}
}

// whenProtected tries start, and again each time that the gap which refused it has closed. An agent waits as it does for any card.
func (m *Manager) whenProtected(ctx context.Context, b *box, start func(undo.Sandbox) error) error {
	for {
		if err := m.checkPlaces(b); err != nil {
			return err
		}
		h := m.historyOf(m.read(b).record)
		if err := start(h); !api.HasCode(err, api.CodeUnprotected) {
			return err
		}
		if err := h.AwaitProtection(ctx); err != nil {
			return err
		}
	}
}

// resumeIfProtected spares a caller the refusal of a sandbox whose gap has just been closed or waived.
func (m *Manager) resumeIfProtected(ctx context.Context, b *box) {
	s := m.read(b)
	if h := m.historyOf(s.record); s.disk.watch.Status().Paused == diskcap.Unprotected && h.Check(m.ctx) == nil {
		_ = h.AwaitProtection(ctx) // the caller looks at ctx
	}
}
