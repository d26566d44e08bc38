package hooks

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/guest/vt"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

const (
	turnPoll = 100 * time.Millisecond
	// A title is idle for a moment between a turn and the prompt that was queued behind it.
	titleTimeout = 700 * time.Millisecond
)

// Turns follows the agents' turns. It is the guest's to keep, so that a new service finds them as they are.
type Turns struct {
	forward func(ctx context.Context, timeout time.Duration, op link.Op, args, result any) error

	mu      sync.Mutex // guards all below, and each turn
	signs   link.Signs
	open    map[int]*turn // by the agent's process
	ended   time.Time     // the last one
	changed chan struct{} // closed, and replaced, when the status changes

	id           string // of this run of the guest
	last         ending
	log          journal
	own          string    // the terminal of the sandbox's own agent
	prompted     time.Time // when that last took a prompt
	conversation link.Conversation
	delivery     link.Delivery
}

// ending is how a turn has ended.
type ending struct {
	outcome api.AgentOutcome
	reason  string
}

var (
	interrupted = ending{api.AgentInterrupted, "The turn was interrupted."}
	killed      = ending{api.AgentFailed, "The agent was killed, or crashed, in the middle of its turn."}
)

type turn struct {
	life  context.Context
	end   context.CancelFunc
	began time.Time
	// resumed is when it last went to work. An earlier title says nothing about its end.
	resumed    time.Time
	waiting    bool
	terminal   string
	transcript transcript
	tools      map[string]string // the names of those that run, by their calls
	// unprompted is true of work that the agent does between turns, as when a subagent has outlasted one.
	unprompted bool
	said       string // its last reply
	failure    string // why its model gave no answer, unless it has since
	ending     ending // once that is known
}

func newTurns() *Turns {
	return &Turns{open: map[int]*turn{}, changed: make(chan struct{}), id: rand.Text()}
}

// SetSigns says how to tell what an agent is doing where no hook says it.
func (t *Turns) SetSigns(signs link.Signs) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.signs = signs
}

// lifeOf ends with the turn that an agent has now, if it has one.
func (t *Turns) lifeOf(agent int) context.Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	if open := t.open[agent]; open != nil {
		return open.life
	}
	return context.Background()
}

// handleReport takes a hook's report, and returns once the service has taken the checkpoint for it.
func (t *Turns) handleReport(ctx context.Context, report turnReport) error {
	if !t.note(report) {
		return nil
	}
	if report.Event == link.TurnEnds {
		// Afterwards, so that whoever sees it finished finds its checkpoint.
		defer t.finish(t.lifeOf(report.Agent), report.Agent)
	}
	timeout := link.RestartTimeout
	if report.Event != link.TurnStarts && report.Event != link.ToolStarts {
		timeout = toolTimeout
	}
	return t.forward(ctx, timeout, link.OpTurn, report.Turn, nil)
}

// note reports whether the moment can matter to the checkpoints.
func (t *Turns) note(report turnReport) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	event, open := report.Event, t.open[report.Agent]
	question := event != link.TurnStarts && slices.Contains(t.signs.Questions, report.Label)
	if open == nil && (event == link.TurnStarts || event == link.ToolStarts) {
		open = &turn{began: time.Now(), resumed: time.Now(), terminal: report.Terminal, transcript: transcriptFromNow(report.Transcript)}
		open.tools, open.unprompted = map[string]string{}, true
		open.life, open.end = context.WithCancel(context.Background())
		t.open[report.Agent] = open
		go t.watch(report.Agent, open)
	}
	if open != nil {
		defer t.announce()
		t.tell(open, report)
		if waiting := event == asksUser || question && event == link.ToolStarts; waiting != open.waiting && event != link.TurnEnds {
			open.waiting, open.resumed = waiting, time.Now()
		}
		switch {
		case event == link.TurnStarts:
			clear(open.tools)
			open.resumed, open.transcript = time.Now(), transcriptFromNow(report.Transcript)
		case event == link.ToolStarts && !question:
			open.tools[report.Call] = report.Label
		case event == link.ToolEnds:
			delete(open.tools, report.Call)
		case event == link.TurnEnds:
			clear(open.tools)
		}
	}
	return event != asksUser && !question
}

// tell adds a report to the log, after what the agent has said before it.
func (t *Turns) tell(open *turn, report turnReport) {
	t.listen(open)
	switch report.Event {
	case link.TurnStarts:
		open.unprompted, open.said, open.failure, open.ending = false, "", "", ending{}
		if own := open.terminal == t.own && t.own != ""; own {
			t.prompted, t.conversation = time.Now(), link.Conversation{ID: report.Conversation, Own: true}
		} else if len(t.open) == 1 { // not one that another agent has started
			t.conversation = link.Conversation{ID: report.Conversation}
		}
		t.log.add(api.LogPrompt, "", report.Text)
	case link.ToolStarts:
		open.failure = ""
		t.log.add(api.LogTool, report.Label, report.Text)
	case link.ToolEnds:
		if report.Text != "" {
			t.log.add(api.LogOutput, "", report.Text)
		}
	case link.TurnEnds:
		switch report.Outcome {
		case api.AgentFailed:
			open.ending = ending{api.AgentFailed, cmp.Or(plainFailure(report.Text), "The model gave no answer.")}
		case api.AgentInterrupted:
			open.ending = interrupted
		default:
			open.ending = ending{outcome: api.AgentDone}
			// The transcript may have its parts already, or may be written later.
			if report.Text != "" && open.failure == "" && (open.said == "" || !strings.HasSuffix(report.Text, open.said)) {
				open.said = report.Text
				t.log.add(api.LogReply, "", report.Text)
			}
		}
	}
}

// listen takes what an agent has said from its transcript.
func (t *Turns) listen(open *turn) {
	open.transcript.lines(func(line []byte) {
		if failure := quoted(line, t.signs.Failures); failure != "" {
			open.failure = plainFailure(failure)
		} else if reply := quoted(line, t.signs.Replies); reply != "" && reply != open.said && open.ending.outcome == "" {
			open.said, open.failure = reply, ""
			t.log.add(api.LogReply, "", reply)
			t.announce()
		}
	})
}

func (t *Turns) announce() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// finish ends an agent's turn, unless it has another by now.
func (t *Turns) finish(life context.Context, agent int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if open := t.open[agent]; open != nil && open.life == life {
		open.end()
		delete(t.open, agent)
		t.ended, t.last = time.Now(), open.ending
		if open.failure != "" { // Gemini CLI's last hook is the same after a failure
			t.last = ending{api.AgentFailed, open.failure}
		}
		if t.last.reason != "" && !open.unprompted {
			t.log.add(api.LogNotice, "", t.last.reason)
		}
		t.announce()
	}
}

// watch looks for the ends that no hook reports: of a tool that is denied, and of a turn that is cut off.
func (t *Turns) watch(agent int, open *turn) {
	for time.Sleep(turnPoll); open.life.Err() == nil; time.Sleep(turnPoll) {
		looked := time.Now()
		ended, over := t.look(agent, open)
		for _, end := range ended {
			// No TurnEnds follows: that would count what the person has done since as the agent's.
			_ = t.forward(open.life, toolTimeout, link.OpTurn, end, nil) // if it is lost, undo says so
		}
		if over && !t.resumedAfter(open, looked) {
			t.finish(open.life, agent)
		}
	}
}

// resumedAfter is true if the next prompt came while the last one's checkpoint was taken.
func (t *Turns) resumedAfter(open *turn, moment time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return open.resumed.After(moment)
}

func (t *Turns) look(agent int, open *turn) (ended []link.Turn, over bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	result := func(call string) string { return `"tool_use_id":"` + call + `"` }
	sought := slices.Clone(t.signs.Endings)
	for call := range open.tools {
		sought = append(sought, result(call))
	}
	alive := process.ReadStat(process.Dir(agent)).Alive() // first, so that its last words are read
	gained := open.transcript.gains(sought)
	t.listen(open)
	title, set := vt.TitleOf(open.terminal)
	idle := !open.waiting && set.After(open.resumed) && time.Since(set) > titleTimeout && hasAnyPrefix(title, t.signs.IdleTitles)
	over = idle || !alive || slices.ContainsFunc(t.signs.Endings, func(ending string) bool { return gained[ending] })
	switch {
	case !over || open.ending.outcome != "":
	case open.unprompted:
		open.ending = cmp.Or(t.last, ending{outcome: api.AgentDone})
	case !alive:
		open.ending = killed
	default:
		open.ending = interrupted
	}
	for call, name := range open.tools {
		if over || gained[result(call)] {
			ended = append(ended, link.Turn{Event: link.ToolEnds, Label: name, Call: call, Cut: open.ending.outcome != api.AgentDone})
			delete(open.tools, call)
		}
	}
	return ended, over
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return prefix != "" && strings.HasPrefix(text, prefix) })
}
