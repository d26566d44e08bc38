package undo

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const maxUnprotected = 1000

// Checkpoints lists those of the sandbox's folders, whichever sandbox took them, newest first.
func (s Sandbox) Checkpoints() ([]api.Checkpoint, error) {
	v, err := s.open()
	if err != nil {
		return nil, err
	}
	defer v.close()
	list, places := []api.Checkpoint{}, map[string]int{}
	for _, f := range v.folders {
		for _, record := range f.records {
			if _, listed := places[record.ID]; !listed {
				places[record.ID], list = len(list), append(list, api.Checkpoint{})
			}
			merge(&list[places[record.ID]], f, record)
		}
	}
	slices.SortFunc(list, func(a, b api.Checkpoint) int { return b.Time.Compare(a.Time) })
	return list, nil
}

// Delete forgets a checkpoint, pinned or not, and frees what it alone held.
func (s Sandbox) Delete(id string) error {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return err
	}
	defer v.close()
	if _, err := s.origin(v, id); err != nil {
		return err
	}
	for _, f := range v.folders {
		// What its sandbox does next is measured from it.
		if record, found := f.find(id); found && s.manager.Exists(record.SandboxID) {
			if last, _ := f.last(record.SandboxID); last.ID == id {
				return api.Errorf(api.CodeConflict, "%s is the newest checkpoint of %s.", id, record.Sandbox).
					Then("Take another with `paddock checkpoint %s` first.", record.Sandbox)
			}
		}
	}
	defer s.Announce()
	for _, f := range v.folders {
		if err := f.Delete(id); err != nil {
			return err
		}
		if err := s.pruneFolder(f); err != nil {
			return err
		}
	}
	return nil
}

// SetBudget changes the space that a folder's checkpoints may take, and prunes them to it.
func (s Sandbox) SetBudget(change api.SetBudget) error {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return err
	}
	defer v.close()
	chosen := slices.DeleteFunc(v.folders, func(f *folder) bool { return change.Folder != "" && f.shared != change.Folder })
	if len(chosen) == 0 {
		return api.Errorf(api.CodeNotFound, "The sandbox %s writes to no such folder.", s.Name).Then("See its folders with `paddock ls`.")
	}
	defer s.Announce()
	for _, f := range chosen {
		if err := f.SetBudget(change.Budget); err != nil {
			return err
		}
		if err := s.pruneFolder(f); err != nil {
			return err
		}
	}
	return nil
}

// Protection says, for each folder, what its checkpoints take and what they leave out.
func (s Sandbox) Protection(ctx context.Context) ([]api.Protection, error) {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return nil, err
	}
	defer v.close()
	all := slices.Clone(v.folders)
	_ = s.scan(ctx, v) // on a full disk the space matters most; the last checkpoint then stands in
	list := []api.Protection{}
	for _, f := range all {
		if last, _ := f.last(s.ID); !slices.Contains(v.folders, f) {
			f.now.Tree = last.Tree
		}
		p := api.Protection{
			Folder: f.shared, Used: f.Used(), Budget: f.Budget(), MaxFileSize: checkpoint.MaxData, Unprotected: []api.Unprotected{},
		}
		err := f.Walk(f.now.Tree, func(path string, entry checkpoint.Entry) {
			if entry.Omitted() && len(p.Unprotected) < maxUnprotected {
				p.Unprotected = append(p.Unprotected, api.Unprotected{Path: checkpoint.Spell(path), Reason: entry.Kind.Omission()})
			} else if entry.Omitted() {
				p.More++
			}
		})
		if err != nil {
			return nil, err
		}
		list = append(list, p)
	}
	return list, nil
}
