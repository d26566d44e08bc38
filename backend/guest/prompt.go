//go:build unix

package guest

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	promptPoll = 50 * time.Millisecond
	// An agent shows its input box a moment after its last hook, and takes an Enter right after a paste for part of that.
	typingPause = 400 * time.Millisecond
	// A typed prompt that has begun no turn by then is given to a new process. Enter is pressed again meanwhile.
	typingTimeout, enterPause = 15 * time.Second, 2 * time.Second
	// An agent that has shown its input box this long had no prompt among its arguments.
	idleTimeout = 8 * time.Second
	// One that has begun no turn by then is showing a dialog, such as its login.
	startTimeout = time.Minute
)

// turnFollower knows the turns of the agents, each of which is named by its terminal's device.
type turnFollower interface {
	// InTurn is true while any agent has one.
	InTurn() bool
	// Prompted returns when that agent last took a prompt.
	Prompted(device string) time.Time
	// Adopt names the sandbox's own agent.
	Adopt(device string)
	// Deliver notes how far a prompt has come. Done notes a run that has ended well with no turn.
	Deliver(link.Delivery)
	Done()
	Notice(text string)
}

// delivery is the work on one prompt, which outlives the link.
type delivery struct {
	link.Prompt
	guest  *guest
	turns  turnFollower
	cancel context.CancelFunc
	done   chan struct{}
	err    error // set before that
}

// turns is nil with host isolation, which has no terminal agents.
func (g *guest) turns() turnFollower {
	if platform, has := g.platform.(interface{ follower() turnFollower }); has {
		return platform.follower()
	}
	return nil
}

func (g *guest) prompt(stream *link.Stream, prompt link.Prompt) error {
	g.mu.Lock()
	d := g.delivery
	if d == nil || d.ID != prompt.ID {
		ctx, cancel := context.WithCancel(context.Background())
		before := d
		d = &delivery{Prompt: prompt, guest: g, turns: g.turns(), cancel: cancel, done: make(chan struct{})}
		g.delivery = d
		go func() {
			defer close(d.done)
			defer cancel()
			if before != nil {
				before.cancel()
				<-before.done
			}
			d.err = d.run(ctx)
			d.turns.Deliver(link.Delivery{ID: d.ID, Taken: d.err == nil})
		}()
	}
	g.mu.Unlock()
	select {
	case <-d.done:
	case <-stream.UntilPeerLeaves(context.Background()).Done():
		return nil
	}
	if d.err != nil {
		return d.err
	}
	return stream.Reply(nil)
}

// await reports whether something has come about within the time.
func await(ctx context.Context, timeout time.Duration, arrived func() bool) bool {
	for began := time.Now(); !arrived(); time.Sleep(promptPoll) {
		if ctx.Err() != nil || time.Since(began) > timeout {
			return false
		}
	}
	return true
}

func (d *delivery) run(ctx context.Context) error {
	if d.ID == "" {
		return nil // it only takes back the one before
	}
	if err := d.awaitIdle(ctx); err != nil {
		return err
	}
	command, resume := d.Command, d.Resume
	if t := d.guest.liveTerminal(d.Terminal); t != nil {
		switch prompted := d.turns.Prompted(t.tty.Name()).After(t.began); {
		case d.Text == "" && len(d.Args) == 0:
			return nil
		case d.Text != "" && !prompted && len(t.argv) > len(command) && slices.Equal(t.argv[:len(command)], command):
			command, resume = t.argv, nil // the person's own arguments hold
		case prompted && d.typeInto(ctx, t):
			return nil
		}
	}
	if err := d.awaitIdle(ctx); err != nil { // the person may have begun a turn meanwhile
		return err
	}
	t, err := d.start(ctx, command, resume)
	if err != nil && t != nil && len(resume) > 0 && t.ended() && t.exit.Code < 128 {
		before := api.AsError(err).Message
		if _, err = d.start(ctx, command, nil); err == nil {
			d.turns.Notice("The conversation could not be taken up, so this is a new one. " + before)
		}
	}
	return err
}

func (d *delivery) awaitIdle(ctx context.Context) error {
	await(ctx, math.MaxInt64, func() bool { return !d.turns.InTurn() })
	return ctx.Err()
}

// typeInto pastes the prompt, but only into an input box that is known to be empty. Once the person
// has pressed a key it could join a draft that begins with "!", and its Enter could answer a dialog.
func (d *delivery) typeInto(ctx context.Context, t *terminal) (taken bool) {
	device := t.tty.Name()
	if !t.display.TakesPastes() { // it runs once, and is about to end
		await(ctx, enterPause, t.ended)
		return false
	}
	time.Sleep(typingPause)
	before := d.turns.Prompted(device)
	if before.IsZero() {
		before = t.began
	}
	untouched := func() bool { return t.pressed.Load() < before.UnixNano() }
	if d.Text == "" || ctx.Err() != nil || d.turns.InTurn() || !untouched() {
		return false
	}
	_ = t.tty.SetWriteDeadline(time.Now().Add(typingTimeout))
	_, err := t.tty.WriteString("\x1b[200~" + strings.ReplaceAll(d.Text, "\n", "\r") + "\x1b[201~")
	_ = t.tty.SetWriteDeadline(time.Time{})
	began := func() bool { return d.turns.Prompted(device).After(before) }
	for pause, pasted := typingPause, time.Now(); err == nil && !await(ctx, pause, began); pause = enterPause {
		if ctx.Err() != nil || t.ended() || !untouched() || time.Since(pasted) > typingTimeout {
			break
		}
		t.answer("\r")
	}
	return began()
}

// start puts a new process in the agent's terminal, and waits until that has begun a turn or plainly will not.
func (d *delivery) start(ctx context.Context, command, resume []string) (*terminal, error) {
	argv, typed := slices.Concat(command, resume), d.TypeOnResume && len(resume) > 0
	if !typed {
		argv = append(argv, d.Args...)
	}
	t, err := d.guest.replaceTerminal(link.Terminal{ID: d.Terminal, Argv: argv})
	if err != nil || d.Text == "" && len(d.Args) == 0 {
		return nil, err
	}
	began := func() bool { return d.turns.Prompted(t.tty.Name()).After(t.began) }
	if typed && await(ctx, startTimeout, t.drawn()) && !t.ended() {
		d.typeInto(ctx, t)
	}
	busy := time.Now()
	over := func() bool {
		if d.Text != "" || !t.display.TakesPastes() {
			busy = time.Now()
		}
		return began() || t.ended() || time.Since(busy) > idleTimeout
	}
	for !await(ctx, startTimeout, over) && d.Text != "" && ctx.Err() == nil {
		d.turns.Deliver(link.Delivery{ID: d.ID, Stalled: true})
	}
	switch {
	case began():
	case ctx.Err() != nil:
		d.guest.closeTerminal(d.Terminal) // or it would yet act on the prompt
		return nil, ctx.Err()
	case t.ended() && (t.exit.Code != 0 || d.Text != ""):
		return t, api.Errorf(api.CodeConflict, "The agent ended with status %d before it began a turn. %s", t.exit.Code, t.display.LastWords(3))
	case t.ended():
		d.turns.Done()
	}
	return t, nil
}

// drawn returns a test of whether the program has ended, or shows an input box on a screen that has come to rest.
func (t *terminal) drawn() func() bool {
	shown, since := "", time.Now()
	return func() bool {
		if now := t.display.LastWords(math.MaxInt); now != shown || now == "" || !t.display.TakesPastes() {
			shown, since = now, time.Now()
		}
		return t.ended() || time.Since(since) > enterPause
	}
}
