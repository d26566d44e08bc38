package secret

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

// record is a key as keys.json holds it: with its value, or with the name of the
// keyring's entry for it. In memory it has both, once that entry has been read.
type record struct {
	Secret
	Entry string `json:"entry,omitempty"`
}

func (r record) unread() bool { return r.Value == "" }

func (r record) inFile() bool { return r.Entry == "" }

func (r record) describe() api.Secret {
	described := r.Secret.Secret
	switch {
	case r.unread():
		described.Kept = api.KeptUnreadable
	case r.inFile():
		described.Kept = api.KeptInFile
	default:
		described.Kept = api.KeptInKeyring
	}
	return described
}

func (v *Vault) loosePath() string { return filepath.Join(filepath.Dir(v.path), "keyring-sweep.json") }

func (v *Vault) load() error {
	if content, err := os.ReadFile(v.loosePath()); err == nil && json.Unmarshal(content, &v.loose) != nil {
		v.loose = nil // at worst an unused entry stays in the keyring
	}
	content, err := os.ReadFile(v.path)
	if os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if json.Unmarshal(content, &v.records) != nil ||
		slices.ContainsFunc(v.records, func(r record) bool { return r.inFile() && len(r.Value) < minValue }) {
		return errors.New("it is damaged") // the parser's own words could quote a key
	}
	for i, r := range v.records {
		v.records[i].Secret.Secret = normal(r.Secret.Secret)
	}
	_ = os.Chmod(v.path, 0o600) // a restored backup may have lost its mode; a read-only one is still usable
	return nil
}

// change edits a copy of the records and stores it. Entries that it leaves
// without a key are noted first, so that a crash cannot strand one.
func (v *Vault) change(edit func([]record) ([]record, error)) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	records, err := edit(slices.Clone(v.records))
	if err != nil {
		return err
	}
	loose := slices.Clone(v.loose)
	for _, old := range v.records {
		if !old.inFile() && !uses(records, old.Entry) {
			loose = append(loose, old.Entry)
		}
	}
	if err := v.saveLoose(loose); err != nil {
		return err
	}
	if after := onDisk(records); !reflect.DeepEqual(after, onDisk(v.records)) {
		if err := writeJSON(v.path, after); err != nil {
			return err
		}
	}
	v.records = records
	return nil
}

func uses(records []record, entry string) bool {
	return slices.ContainsFunc(records, func(r record) bool { return r.Entry == entry })
}

func onDisk(records []record) []record {
	stored := []record{}
	for _, r := range records {
		if !r.inFile() {
			r.Value = ""
		}
		stored = append(stored, r)
	}
	return stored
}

// saveLoose needs v.mu.
func (v *Vault) saveLoose(loose []string) (err error) {
	switch {
	case slices.Equal(loose, v.loose):
	case len(loose) == 0:
		_ = os.Remove(v.loosePath()) // if it stays, the next service sweeps again
	default:
		err = writeJSON(v.loosePath(), loose)
	}
	if err == nil {
		v.loose = loose
	}
	return err
}

func writeJSON(path string, value any) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err == nil {
		err = atomicfile.Write(path, content, 0o600)
	}
	if err != nil {
		return api.Errorf(api.CodeInternal, "The keys cannot be saved: %v.", err).
			Then("Make sure that %s can be written to, and that its disk has room.", filepath.Dir(path))
	}
	return nil
}
