package checkpoint

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"time"

	"paddock/backend/internal/atomicfile"
)

func (f *Folder) intentFile(checkpointed time.Time) string {
	return f.file("apply-" + strconv.FormatInt(checkpointed.UnixNano(), 10))
}

// Intend notes what is about to be written after the checkpoint of that time.
// Should the service end meanwhile, Written then tells those changes from the person's.
func (f *Folder) Intend(checkpointed time.Time, changes []Change) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(changes); err != nil {
		return err
	}
	return f.explain(atomicfile.Write(f.intentFile(checkpointed), data.Bytes(), 0o600))
}

// Intent returns what Intend noted, if anything.
func (f *Folder) Intent(checkpointed time.Time) (changes []Change, err error) {
	data, err := os.ReadFile(f.intentFile(checkpointed))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&changes)
	}
	return changes, f.explain(err)
}

// DropIntent is for when a checkpoint holds what was written.
func (f *Folder) DropIntent(checkpointed time.Time) {
	_ = os.Remove(f.intentFile(checkpointed)) // one that stays is never asked for again
}

// Written returns the tree before, with those of the intended changes made that the tree now shows. It also counts its files.
func (f *Folder) Written(intent []Change, before, now Hash) (tree Hash, files int, err error) {
	var made []Change
	for _, change := range intent {
		there, err := f.Lookup(now, change.Path)
		if err != nil {
			return tree, 0, err
		}
		if there.Kind == None && change.vacates() || there.Kind == change.New.Kind && (there.Kind == Dir || there.Hash == change.New.Hash) {
			made = append(made, Change{Path: change.Path, New: there})
		}
	}
	if tree, err = f.Edit(before, made); err != nil {
		return tree, 0, err
	}
	entries, err := f.tree(tree)
	for _, entry := range entries {
		files += int(entry.files())
	}
	return tree, files, err
}
