package features

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/engine/cleanup"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/agents"
	"paddock/backend/sandbox/commands"
	"paddock/backend/sandbox/folders"
	"paddock/backend/sandbox/history"
	"paddock/backend/sandbox/logins"
)

// Tools gives the built-in agent the sandboxes, by their names. It is a chat.Sandboxes.
type Tools struct{ *sandbox.Manager }

// BeginTurn implements chat.Sandboxes.
func (t Tools) BeginTurn(ctx context.Context, name, prompt string) (context.Context, func(), error) {
	run, err := sandbox.Find[*commands.Feature](t.Manager, name)
	if err != nil {
		return nil, nil, err
	}
	return run.BeginTurn(ctx, prompt)
}

// Logs implements chat.Reporter.
func (t Tools) Logs(name, conversation string, entry api.AgentLogEntry) {
	if own, err := sandbox.Find[*agents.Feature](t.Manager, name); err == nil {
		own.ChatLogs(conversation, entry)
	}
}

// Ends implements chat.Reporter.
func (t Tools) Ends(name, conversation string, outcome api.AgentOutcome, reason string) {
	if own, err := sandbox.Find[*agents.Feature](t.Manager, name); err == nil {
		own.ChatEnds(conversation, outcome, reason)
	}
}

// WatchExec implements chat.Sandboxes.
func (t Tools) WatchExec(ctx context.Context, name, requester string, args api.ExecArgs, live func(string)) (api.ExecResult, error) {
	run, err := sandbox.Find[*commands.Feature](t.Manager, name)
	if err != nil {
		return api.ExecResult{}, err
	}
	return run.ExecTool(ctx, requester, args, live)
}

// FileTool implements chat.Sandboxes.
func (t Tools) FileTool(ctx context.Context, name, requester, tool string, args, result any) error {
	run, err := sandbox.Find[*commands.Feature](t.Manager, name)
	if err != nil {
		return err
	}
	return run.FileTool(ctx, requester, tool, args, result)
}

// Peek implements chat.Sandboxes.
func (t Tools) Peek(ctx context.Context, name, path string) (string, error) {
	run, err := sandbox.Find[*commands.Feature](t.Manager, name)
	if err != nil {
		return "", err
	}
	return run.Peek(ctx, path)
}

// Holdings tells a clean-up what the sandboxes hold. It is a cleanup.Sandboxes.
type Holdings struct {
	Sandboxes   *sandbox.Manager
	Checkpoints *checkpoint.Store
}

// Holdings implements cleanup.Sandboxes.
func (h Holdings) Holdings() (list []cleanup.Sandbox) {
	for _, s := range h.Sandboxes.All() {
		status := s.Status()
		held := cleanup.Sandbox{ID: s.ID, Name: s.Name, State: status.State}
		if s.Can().Contain {
			held.Container, held.Endpoint, held.ImageID = s.Container(), status.Record.Endpoint, status.Record.ImageID
		}
		for _, volume := range sandbox.Of[*logins.Feature](s).Volumes() {
			held.Volumes = append(held.Volumes, volume.Name)
		}
		for _, folder := range status.Record.Folders {
			if held.Folders = append(held.Folders, folder.Path); folder.Mode == api.Copy {
				held.Copies = append(held.Copies, sandbox.Of[*folders.Copies](s).Source(folder))
			}
		}
		list = append(list, held)
	}
	return list
}

// CheckpointStore implements cleanup.Sandboxes.
func (h Holdings) CheckpointStore() *checkpoint.Store { return h.Checkpoints }

// CheckApplied implements cleanup.Sandboxes.
func (h Holdings) CheckApplied(name string) error {
	s, err := h.Sandboxes.Find(name)
	if err == nil {
		_, err = s.CheckRemove()
	}
	return err
}

// Remove implements cleanup.Sandboxes.
func (h Holdings) Remove(name string, force bool) error {
	s, err := h.Sandboxes.Find(name)
	if err != nil {
		return err
	}
	return s.Remove(force)
}

// Reach is what a sandbox has of this computer, and so what a device needs to enter it. One that does not exist has nothing.
func Reach(m *sandbox.Manager, name string) api.Allowances {
	s, err := m.Find(name)
	if err != nil {
		return api.Allowances{}
	}
	record := s.Record()
	return api.Allowances{Host: !s.Can().Contain || record.SSHAgent || record.Containers, Folders: sandbox.Of[*folders.Shares](s).HasOwn()}
}

// Work is what waits in the copies of the sandbox with that name.
type Work struct {
	Sandboxes *sandbox.Manager
	Name      string
}

// Pending lists it.
func (w Work) Pending(ctx context.Context, lines bool) (api.Pending, error) {
	f, err := sandbox.Find[*history.Feature](w.Sandboxes, w.Name)
	if err != nil {
		return api.Pending{}, err
	}
	return f.Set().Pending(ctx, lines)
}

// PendingDiffs shows changes line by line, as they were listed.
func (w Work) PendingDiffs(ctx context.Context, files []api.Reviewed) (api.Diffs, error) {
	f, err := sandbox.Find[*history.Feature](w.Sandboxes, w.Name)
	if err != nil {
		return api.Diffs{}, err
	}
	return f.Set().Diffs(ctx, files)
}

// Apply brings it home.
func (w Work) Apply(ctx context.Context, request api.Apply) (api.Applied, error) {
	f, err := sandbox.Find[*history.Feature](w.Sandboxes, w.Name)
	if err != nil {
		return api.Applied{}, err
	}
	return f.ApplyWork(ctx, request)
}
