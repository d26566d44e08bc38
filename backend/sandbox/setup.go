package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/share"
	"paddock/backend/folder/undo"
	"paddock/backend/link"
	"paddock/backend/sandbox/setup"
	"paddock/backend/store"
)

// setupLog is read from disk when it is first wanted.
type setupLog struct {
	once sync.Once
	log  *setup.Log
}

func (m *Manager) setupLog(b *box) *setup.Log {
	b.setup.once.Do(func() { b.setup.log = setup.OpenLog(m.folder(m.read(b).record)) })
	return b.setup.log
}

// SuggestSetup says which set-up command and image a folder's files hint at.
func (m *Manager) SuggestSetup(path string) (api.SetupSuggestions, error) {
	folders, err := share.Resolve([]api.Folder{{Path: path, Mode: api.ReadOnly}}, m.parts.Home.Folders())
	if err != nil {
		return api.SetupSuggestions{}, err
	}
	return setup.Suggest(folders[0].Path)
}

// planSetup returns a set-up that waits for its sandbox to run. A blank command gives the zero value, which is none.
func planSetup(text string, holdsAgent bool) (api.ProjectSetup, error) {
	command, err := setup.Command(text)
	if command == "" {
		return api.ProjectSetup{}, err
	}
	return api.ProjectSetup{Command: command, Run: launch.NewID(), State: api.SetupWaiting, HoldsAgent: holdsAgent}, nil
}

func describeSetup(record store.Sandbox) *api.ProjectSetup {
	if record.Setup.Command == "" {
		return nil
	}
	return &record.Setup
}

// planSetupChange has a new command run, now or at the next start. The command that it has already is not run again.
func planSetupChange(p *changePlan) error {
	if p.Setup == nil {
		return nil
	}
	s := p.before
	switch setup, err := nextSetup(s, *p.Setup); {
	case err != nil || setup.Command == s.record.Setup.Command:
		return err
	case s.paused():
		return errPaused(s)
	case s.record.Setup.State == api.SetupRunning:
		return errSettingUp(s.record.Name)
	default:
		p.edit(func(r *store.Sandbox) { r.Setup = setup })
		return nil
	}
}

func (p *changePlan) newSetup() bool { return p.wanted.Setup.Command != p.before.record.Setup.Command }

func errSettingUp(name string) error {
	return api.Errorf(api.CodeConflict, "The set-up of %s is still running.", name).Then("Wait for it, or end it with `paddock project-setup cancel %s`.", name)
}

// nextSetup does not shut out an agent that may be at work.
func nextSetup(s status, command string) (api.ProjectSetup, error) {
	return planSetup(command, s.record.Setup.HoldsAgent || s.state == api.Stopped)
}

func (m *Manager) queueSetup(b *box, command string) error {
	s := m.read(b)
	setup, err := nextSetup(s, command)
	if err == nil {
		err = m.save(b, func(r *store.Sandbox) { r.Setup = setup })
	}
	if err != nil {
		return err
	}
	m.setupLog(b).Discard()
	if s.session == nil || !setup.Pending() {
		return nil
	}
	return m.startSetup(b, s.session)
}

// SteerSetup retries, cancels or skips a sandbox's set-up.
func (m *Manager) SteerSetup(name string, action api.SetupAction) (api.Sandbox, error) {
	return m.act(name, func(b *box) error {
		s := m.read(b)
		switch setup := s.record.Setup; {
		case setup.Command == "":
			return errNoSetup(s.record.Name)
		case action == api.SkipSetup:
			return m.save(b, func(r *store.Sandbox) { r.Setup.HoldsAgent, r.Setup.Skipped = false, setup.State != api.SetupDone })
		case s.paused():
			return errPaused(s)
		case action == api.CancelSetup:
			return m.cancelSetup(b)
		case setup.State == api.SetupRunning:
			return errSettingUp(s.record.Name)
		default:
			return m.queueSetup(b, setup.Command)
		}
	})
}

func errNoSetup(name string) error {
	return api.Errorf(api.CodeNotFound, "The sandbox %s has no set-up command.", name).Then("Give it one with `paddock set %s --setup COMMAND`.", name)
}

// SetupLog returns the output of a sandbox's set-up after a position.
func (m *Manager) SetupLog(name string, from int64) (api.SetupLog, error) {
	b, err := m.find(name)
	if err != nil {
		return api.SetupLog{}, err
	}
	record := m.read(b).record
	if record.Setup.Command == "" {
		return api.SetupLog{}, errNoSetup(record.Name)
	}
	return m.setupLog(b).Read(record.Setup, from), nil
}

// awaitsSetup is the refusal to start an agent on a project that is half set up. A shell is no agent.
func awaitsSetup(record store.Sandbox, agentID string) error {
	switch setup := record.Setup; {
	case !setup.HoldsAgent || agentID == agent.Shell:
		return nil
	case setup.Pending():
		return api.Errorf(api.CodeConflict, "The set-up of %s is still running, so no agent starts yet.", record.Name).
			Then("Watch it with `paddock project-setup log --follow %s`, or go on without it with `paddock project-setup skip %[1]s`.", record.Name)
	default:
		return api.Errorf(api.CodeConflict, "The set-up of %s failed, so no agent starts. %s", record.Name, setup.Reason).
			Then("Run it again with `paddock project-setup retry %s`, or go on without it with `paddock project-setup skip %[1]s`.", record.Name)
	}
}

// tendSetup starts or rejoins the set-up on a new link, once the create, start or reconnect that made it is over.
func (m *Manager) tendSetup(b *box, session *link.Session) {
	switch setup := m.read(b).record.Setup; {
	case setup.State == api.SetupRunning:
		go func() {
			end, err := m.trackSetup(b)
			if err != nil {
				end = b.awake.Hold() // it runs already, and is paused like any other work
			}
			m.followSetup(b, session, setup.Run, end)
		}()
	case setup.Pending():
		go func() {
			b.busy.Lock()
			defer b.busy.Unlock()
			if s := m.read(b); cmp.Or(s.session, s.disk.frozen) == session && s.record.Setup.State == api.SetupWaiting {
				if err := m.startSetup(b, session); err != nil {
					slog.Error("a set-up waits for the next start", "sandbox", s.record.Name, "error", err)
				}
			}
		}()
	}
}

// trackSetup makes what changes from now on part of the sandbox's history, and keeps it awake.
func (m *Manager) trackSetup(b *box) (end func(), err error) {
	recorded, err := m.track(b, undo.Person, "the project's set-up")
	if err != nil {
		return nil, err
	}
	recorded = m.withMasks(b, recorded)
	release := b.awake.Hold()
	return func() {
		recorded()
		release()
	}, nil
}

// startSetup stores that the command runs before it does, so that no later service starts it again. The caller holds b.busy.
func (m *Manager) startSetup(b *box, session *link.Session) error {
	end, err := m.trackSetup(b)
	if api.HasCode(err, api.CodeUnprotected) {
		go func() {
			if m.historyOf(m.read(b).record).AwaitProtection(m.ctx) == nil {
				m.tendSetup(b, session)
			}
		}()
		return nil
	} else if err != nil {
		return err
	}
	if err := m.save(b, func(r *store.Sandbox) { r.Setup.State, r.Setup.StartedAt = api.SetupRunning, time.Now().UTC() }); err != nil {
		end()
		return err
	}
	setup := m.read(b).record.Setup
	ctx, cancel := context.WithTimeout(m.ctx, time.Minute)
	defer cancel()
	// If no answer came it may have started all the same, and following it will tell.
	if err := session.Call(ctx, link.OpStartSetup, setup.Request(setup), nil); err != nil && ctx.Err() == nil && !api.HasCode(err, api.CodeLost) {
		end()
		return m.endSetup(b, nil, api.AsError(err).Error())
	}
	go m.followSetup(b, session, setup.Run, end)
	return nil
}

// followSetup keeps a run's output and its result. If the link breaks, the next one takes over.
func (m *Manager) followSetup(b *box, session *link.Session, run string, end func()) {
	log := m.setupLog(b)
	log.Begin(run)
	var exit api.Exit
	stream, err := session.Open(link.OpFollowSetup, run)
	if err == nil {
		err = stream.Await(m.ctx, &exit, func(frame []byte) {
			size := log.Add(run, frame)
			m.update(b, func(s *status) {
				if s.record.Setup.Run == run {
					s.record.Setup.LogBytes = size
				}
			})
		})
		stream.Close()
	}
	log.Flush()
	end()
	if m.ctx.Err() != nil || api.HasCode(err, api.CodeLost) {
		return
	}
	b.busy.Lock()
	defer b.busy.Unlock()
	switch s := m.read(b); {
	case s.removed || s.record.Setup.Run != run:
		return
	case err == nil && exit.Code == 0: // also if a stop or a cancel came just too late
		err = m.endSetup(b, &exit.Code, "")
	case s.record.Setup.State != api.SetupRunning:
		return
	case err != nil:
		err = m.endSetup(b, nil, fmt.Sprintf("%.300s", api.AsError(err).Message))
	default:
		err = m.endSetup(b, &exit.Code, setup.Failure(exit.Code))
	}
	if err != nil {
		slog.Error("a set-up's result is not stored, and is asked for again on the next link", "error", err)
	}
}

// endSetup stores a run's result. One with no reason has succeeded. The caller holds b.busy.
func (m *Manager) endSetup(b *box, code *int, reason string) error {
	return m.save(b, func(r *store.Sandbox) {
		setup := &r.Setup
		setup.State, setup.Reason, setup.ExitCode, setup.EndedAt = api.SetupFailed, reason, code, time.Now().UTC()
		if code != nil && *code == 0 {
			setup.State, setup.HoldsAgent = api.SetupDone, false
		}
		setup.Skipped = false // a failure is news, even to one who did not wait
	})
}

func (m *Manager) cancelSetup(b *box) error {
	s := m.read(b)
	switch {
	case !s.record.Setup.Pending():
		return nil
	case s.record.Setup.State == api.SetupWaiting:
	case s.session == nil:
		return link.ErrBroken
	default:
		ctx, cancel := context.WithTimeout(m.ctx, time.Minute)
		defer cancel()
		if err := s.session.Call(ctx, link.OpKillSetup, s.record.Setup.Run, nil); err != nil && !api.HasCode(err, api.CodeNotFound) {
			return err
		}
	}
	return m.endSetup(b, nil, "It was cancelled.")
}

// interruptSetup runs once no process of a sandbox's is left.
func (m *Manager) interruptSetup(b *box) {
	if m.read(b).record.Setup.State == api.SetupRunning {
		_ = m.endSetup(b, nil, "The sandbox stopped before it had ended.") // else the next guest says so
	}
}
