package approval

import (
	"log/slog"
	"time"

	"paddock/backend/api"
)

// CardSource keeps cards that do not stand for one request each, and decides them itself.
type CardSource interface {
	Cards() []api.Approval
	// Answer is false for an id that does not wait on this CardSource.
	Answer(id string, answer api.Answer, by string) (api.Answered, bool, error)
}

// Attach shows a CardSource's cards among the Queue's own. Call it before the Queue is used.
func (q *Queue) Attach(board CardSource) { q.boards = append(q.boards, board) }

// Record logs a decision that was made elsewhere.
func (q *Queue) Record(entry api.Activity) {
	entry.Time = time.Now()
	if _, err := q.store.AddActivity(entry); err != nil {
		slog.Error("a decision was not logged", "error", err)
	}
	q.updateLog(func() {})
}
