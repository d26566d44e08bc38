package sandbox

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
)

const (
	applyTimeout = 10 * time.Second
	// A guest that breaks link after link would keep the service and the engine busy. A link that ends sooner than
	// soundLink counts as broken, and after freeBreaks in a row each new one waits twice as long as the last.
	soundLink    = time.Minute
	freeBreaks   = 3
	longestPause = 30 * time.Second

	pingPeriod, pingPatience = 5 * time.Second, 3 * time.Second
)

// Link is one connection to a sandbox's guest.
type Link struct {
	*link.Session
	// Context ends with the link.
	Context context.Context
	// NewGuest is true if the sandbox was started just before, so that no agent had touched the guest when it was linked.
	NewGuest bool
	// Caps are those that the guest read back when it was last greeted. Only hooks may read them.
	Caps link.Caps

	began time.Time
}

// Handle has what the guest asks with that operation served. Call it while the features are made.
// Treat the guest as the agent: the sandbox is the one whose link this is, whatever the request says.
func (s *Sandbox) Handle(op link.Op, handler link.Handler) { s.handlers[op] = handler }

func (s *Sandbox) answer(stream *link.Stream, request link.Request) error {
	if handler := s.handlers[request.Op]; handler != nil {
		return handler(stream, request)
	}
	return api.Errorf(api.CodeForbidden, "A guest may not ask for %.40q.", request.Op)
}

func (v *Supervisor) hello() (link.Hello, error) {
	v.update(func() { v.stale = false })
	hello := link.Hello{Workdir: v.Workdir(), Seeds: map[string]string{}}
	if v.Can().Contain {
		hello.UID, hello.GID = launch.Owner()
		hello.Env = []string{"HOME=" + link.HomeDir, "LANG=C.UTF-8", "HOSTNAME=" + v.hostname()}
		hello.Computer = launch.Computer(v.Record().Env["TZ"])
	}
	err := v.each(func(feature Feature) error { return feature.Greet(&hello) })
	for name, value := range v.Record().Env {
		hello.Env = append(hello.Env, name+"="+value)
	}
	return hello, err
}

// connect links to a running guest. Callers get the link with showRunning.
func (v *Supervisor) connect(ctx context.Context, runner engine.Runner, hello link.Hello, newGuest bool) error {
	bootDir := ""
	if v.Can().Contain {
		bootDir = v.BootDir()
	}
	session, caps, err := launch.Connect(ctx, runner, v.Container(), bootDir, hello, v.answer)
	if err != nil {
		return err
	}
	life, end := session.While(v.Context(), link.ErrBroken)
	l := &Link{Session: session, Context: life, NewGuest: newGuest, Caps: caps, began: time.Now()}
	v.update(func() { v.link, v.unapplied = l, true })
	context.AfterFunc(life, func() {
		end()
		session.Close()
		v.loseLink(l)
	})
	if err = v.each(func(feature Feature) error { return feature.Linked(ctx, l) }); err == nil {
		err = v.Sync(ctx) // the greeting has written files too
	}
	if err != nil {
		v.disconnect()
		return err
	}
	if v.Can().Contain && !session.Direct {
		go v.watchStall(l, runner)
	}
	return nil
}

// showRunning leaves a link that is lost by now to its reconnection.
func (v *Supervisor) showRunning() {
	v.update(func() {
		if v.link != nil {
			v.state, v.reason = api.Running, ""
		}
	})
}

// takeLink ends the sandbox's use of its link, which is then not made anew when it closes.
func (s *Sandbox) takeLink() (l *Link) {
	s.update(func() { l, s.link = s.link, nil })
	return l
}

func (s *Sandbox) disconnect() {
	if l := s.takeLink(); l != nil {
		l.Close()
	}
}

// loseLink has a new link made, unless the service ended this one on purpose.
func (s *Sandbox) loseLink(l *Link) {
	s.mu.Lock()
	if s.link != l || s.Context().Err() != nil {
		s.mu.Unlock()
		return
	}
	if l.NewGuest || time.Since(l.began) > soundLink {
		s.breaks = 0
	}
	s.link, s.breaks, s.inDoubt, s.askAt = nil, s.breaks+1, true, time.Now()
	s.state, s.reason = api.Unreachable, "The connection to it was lost. Paddock is reconnecting."
	if s.breaks > freeBreaks {
		s.askAt = s.askAt.Add(min(time.Second<<min(s.breaks-freeBreaks-1, 8), longestPause))
		s.reason = fmt.Sprintf("The connection to it has broken %d times in a row. "+
			"Paddock keeps trying; if this goes on, stop it and start it again.", s.breaks)
	} else {
		s.holdCallers()
	}
	s.supervisor.wake()
	s.mu.Unlock()
	s.Announce()
	if fault := l.Fault(); fault != nil {
		slog.Warn("a sandbox's link was cut", "sandbox", s.Name, "why", fault)
	}
}

// applySettings brings a sandbox that runs in line with its settings. Any other stays pending.
func (v *Supervisor) applySettings() error {
	status := v.Status()
	if !status.Running() {
		return nil
	}
	v.mu.Lock()
	stale, unapplied := v.stale, v.unapplied
	v.unapplied = false
	v.mu.Unlock()
	if !stale && !unapplied {
		return nil
	}
	ctx, release := v.UntilPaused(v.Context())
	defer release()
	ctx, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	var err error
	if stale {
		err = v.greet(ctx, status.Link)
	}
	if err == nil {
		err = v.each(func(feature Feature) error { return feature.Apply(ctx, status.Link) })
	}
	if err != nil && v.Status().Pause != nil {
		return nil // the end of the pause makes it stale
	}
	return err
}

func (v *Supervisor) greet(ctx context.Context, l *Link) error {
	hello, err := v.hello()
	if err != nil {
		return err
	}
	var welcome link.Welcome
	if err := l.Call(ctx, link.OpHello, hello, &welcome); err != nil {
		return err
	}
	l.Caps = welcome.Caps
	return v.Sync(ctx)
}

// watchStall shows a sandbox as unreachable while its engine hangs. The link stays, so what is under way goes on afterwards.
func (s *Sandbox) watchStall(l *Link, runner engine.Runner) {
	show := func(from, to api.SandboxState, reason string) {
		s.update(func() {
			if s.link == l && s.state == from {
				s.state, s.reason = to, reason
				s.supervisor.wake()
			}
		})
	}
	for {
		select {
		case <-time.After(pingPeriod):
		case <-l.Done():
			return
		}
		answered := make(chan struct{})
		go func() {
			_ = l.Ping() // the end of the link is an answer too
			close(answered)
		}()
		if s.stalls(runner, answered) {
			show(api.Running, api.Unreachable, "Its engine has stopped answering. Paddock carries on when it is back.")
			<-answered
			show(api.Unreachable, api.Running, "")
		}
	}
}

// stalls is false once the ping is answered. A paused or starved guest is silent too, but then its engine answers.
func (s *Sandbox) stalls(runner engine.Runner, answered <-chan struct{}) bool {
	for patience := pingPatience; ; patience = min(2*patience, time.Minute) {
		select {
		case <-answered:
			return false
		case <-time.After(patience):
		}
		ctx, cancel := context.WithTimeout(s.Context(), pingPeriod)
		_, err := runner.Running(ctx, s.Container())
		if cancel(); err != nil {
			return true
		}
	}
}
