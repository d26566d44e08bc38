package approval

import (
	"log/slog"
	"time"

	"paddock/backend/api"
)

// Board keeps cards that do not stand for one request each, and settles them itself.
type Board interface {
	Cards() []api.Approval
	// Answer is false for an id that does not wait on this Board.
	Answer(id string, answer api.Answer, by string) (api.Answered, bool, error)
}

// Attach shows a Board's cards among the Desk's own. Call it before the Desk is used.
func (d *Desk) Attach(board Board) { d.boards = append(d.boards, board) }

// Record logs a decision that was made elsewhere.
func (d *Desk) Record(entry api.Activity) {
	entry.Time = time.Now()
	if _, err := d.store.AddActivity(entry); err != nil {
		slog.Error("a decision was not logged", "error", err)
	}
	d.updateLog(func() {})
}
