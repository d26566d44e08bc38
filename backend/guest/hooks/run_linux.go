package hooks

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"paddock/backend/link"
)

// The steps of a hook. One process takes all that an event needs, since starting it is most of the cost.
const (
	// Gate puts a tool's command to the rules.
	Gate = "gate"
	// Turn reports the start or the end of a turn or of a tool, and waits for its checkpoint.
	Turn = "turn"
	// own runs the person's and the project's hooks for Claude Code, and statusLine their status line.
	own, statusLine = "own", "status-line"
)

// reply is what a hook prints, as JSON.
type reply = map[string]any

// Run is an agent's hook: it reads the event from in, takes the steps, and writes a reply to out or, to let all go on, nothing.
func Run(steps []string, in io.Reader, out io.Writer) error {
	var event hookEvent
	var input bytes.Buffer
	decoder := json.NewDecoder(io.TeeReader(io.LimitReader(in, link.MaxToolFrame), &input))
	unread := decoder.Decode(&event)
	input.Truncate(int(decoder.InputOffset()))
	input.WriteByte('\n')
	if slices.Contains(steps, statusLine) {
		return runStatusLine(input.Bytes(), out)
	}
	answer := event.answer(steps, input.Bytes(), unread)
	if len(answer) == 0 {
		return nil
	}
	return json.NewEncoder(out).Encode(answer)
}

// answer takes the steps. With an event that could not be read, each of Paddock's fails.
func (e *hookEvent) answer(steps []string, input []byte, unread error) reply {
	var ruled, reported, theirs reply
	var beside sync.WaitGroup
	if slices.Contains(steps, Gate) {
		beside.Go(func() { ruled = e.approve(unread) })
	}
	reports, beforeTool := slices.Contains(steps, Turn), turnEvents[e.Event] == link.ToolStarts
	if reports && beforeTool {
		beside.Go(func() { reported = e.report(unread) })
	}
	if slices.Contains(steps, own) && unread == nil {
		theirs = runOwn(*e, input)
	}
	// Afterwards, so that a checkpoint has what a formatter wrote, and a turn that a hook keeps going has not ended.
	if reports && !beforeTool && !overrules(e.Event, theirs) {
		reported = e.report(unread)
	}
	beside.Wait()
	if ruled != nil || beforeTool && reported != nil {
		theirs = nil // a denial stands alone: the agent ignores a whole reply with one field that it cannot read
	}
	all := reply{}
	for _, one := range []reply{theirs, ruled, reported} {
		merge(all, one)
	}
	return all
}
