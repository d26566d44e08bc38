package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

// Record is one checkpoint of a folder. Its JSON is a stored format: only add to it.
type Record struct {
	ID        string             `json:"id"` // shared by the folders that were taken together
	Time      time.Time          `json:"time"`
	Kind      api.CheckpointKind `json:"kind"`
	Label     string             `json:"label,omitempty"`
	Sandbox   string             `json:"sandbox"`
	SandboxID string             `json:"sandboxId"`
	Turn      string             `json:"turn,omitempty"`
	Tree      Hash               `json:"tree"`
	Files     int                `json:"files"`
	// Mode is that of the folder itself.
	Mode uint16 `json:"mode,omitempty"`
	// Worked says that the way from the tree From to Tree is the work of that turn.
	// After an undo, From is the tree before it.
	Worked bool `json:"worked,omitempty"`
	From   Hash `json:"from,omitzero"`
	// Unfinished marks work that had no known end, so the person's edits may be in it.
	Unfinished bool `json:"unfinished,omitempty"`
	// Unsure marks work during which the service ended, so any part of it may be the person's.
	Unsure bool `json:"unsure,omitempty"`
	// GitOnly marks work that changed no file outside .git, and no branch in it.
	GitOnly bool `json:"gitOnly,omitempty"`
	// Add sets these.
	Changed int  `json:"changed"`
	Pinned  bool `json:"pinned,omitempty"`
}

// Records lists the folder's checkpoints, oldest first. Do not alter the list.
func (f *Folder) Records() []Record { return f.records }

func (f *Folder) readLog() error {
	data, err := os.ReadFile(f.file("log"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1] // a crash can cut the last line short
	f.records, f.logSize = nil, int64(len(data))
	for line := range bytes.Lines(data) {
		var record Record
		if json.Unmarshal(line, &record) != nil {
			continue
		}
		// Some times can be read but not written, and would fail every answer that lists them.
		if _, err := record.Time.MarshalJSON(); err == nil {
			f.records = append(f.records, record)
		}
	}
	return nil
}

func encodeLog(records ...Record) []byte {
	var lines bytes.Buffer
	for _, record := range records {
		_ = json.NewEncoder(&lines).Encode(record) // nothing in it can fail
	}
	return lines.Bytes()
}

func (f *Folder) rewriteLog(records []Record) error {
	data := encodeLog(records...)
	if err := atomicfile.Write(f.file("log"), data, 0o600); err != nil {
		return f.explain(err)
	}
	f.records, f.logSize = records, int64(len(data))
	return nil
}

// Add records a checkpoint of a tree that Scan returned under this lock, and pins
// the one before it if a mass deletion lies between them.
func (f *Folder) Add(record Record) (Record, error) {
	var last Record
	if len(f.records) > 0 {
		last = f.records[len(f.records)-1]
		changes, _ := f.Compare(last.Tree, record.Tree) // a damaged checkpoint must not stop new ones
		record.Changed = len(Listed(changes))
		pins := f.pinsFor(record, changes)
		if len(pins) > 0 {
			records := append(slices.Clone(f.records), record)
			for _, i := range pins {
				records[i].Pinned = true
			}
			return record, f.rewriteLog(records)
		}
	}
	// A tree that the log names already needs no wait for the disk.
	if err := f.appendLog(encodeLog(record), record.Tree != last.Tree); err != nil {
		return record, f.explain(err)
	}
	f.records = append(f.records, record)
	return record, nil
}

func (f *Folder) appendLog(line []byte, durable bool) error {
	file, err := os.OpenFile(f.file("log"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err = file.WriteAt(line, f.logSize); err == nil && durable {
		err = file.Sync()
	}
	if err != nil {
		_ = file.Truncate(f.logSize) // else the next line overwrites it
		return err
	}
	f.logSize += int64(len(line))
	return nil
}

// Delete forgets a checkpoint, pinned or not. Prune then frees its space.
func (f *Folder) Delete(id string) error {
	return f.rewriteLog(slices.DeleteFunc(slices.Clone(f.records), func(r Record) bool { return r.ID == id }))
}
