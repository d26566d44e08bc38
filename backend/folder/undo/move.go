package undo

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

func (s Subject) refuse(shared string) error {
	if s.Refuse == nil {
		return nil
	}
	return s.Refuse(shared)
}

// Copy gives a folder's new path its checkpoints, up to the newest that one of those sandboxes took.
// Later ones may be of another folder that has had the old path since.
func (m *Manager) Copy(from, to string, ids ...string) error {
	return m.Store.Copy(from, to, func(r checkpoint.Record) bool { return slices.Contains(ids, r.SandboxID) })
}

// Leave takes from the old path what Copy has copied, but for the checkpoints of other sandboxes that still exist.
func (m *Manager) Leave(from string, ids ...string) error {
	folders, unlock, err := m.Store.Lock(from)
	if err != nil {
		return err
	}
	defer unlock()
	var newest checkpoint.Record
	for _, record := range folders[0].Records() {
		if slices.Contains(ids, record.SandboxID) {
			newest = record
		}
	}
	return folders[0].Remove(func(r checkpoint.Record) bool {
		return slices.Contains(ids, r.SandboxID) || !r.Time.After(newest.Time) && !m.Exists(r.SandboxID)
	})
}

// DropMissed follows the Stop of a sandbox whose folder has moved. It reports whether work went unrecorded,
// and keeps the next checkpoint from taking what is at the old path for that work.
func (s Sandbox) DropMissed() (missed bool) {
	defer s.lock()()
	missed = s.missedWork
	s.noteOutcome(moment{}, nil, nil)
	return missed
}

// RecordMissed records that work once its folder is found. The person may have changed the folder since, so an undo asks.
func (s Sandbox) RecordMissed(ctx context.Context) error {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return err
	}
	defer v.close()
	if own := v.own(s.ID); len(own) > 0 && own[len(own)-1].Kind != api.AtTurnEnd && own[len(own)-1].Kind != api.AtStop {
		s.stretch = own[len(own)-1].Turn
	}
	s.unsure = true
	_, err = s.takeIn(ctx, v, moment{kind: api.AtStop, worked: true, unfinished: true, ifChanged: true})
	s.endTurn()
	s.missedWork = false // the caller keeps that, for this folder alone
	return err
}
