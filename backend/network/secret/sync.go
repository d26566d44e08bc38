package secret

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"
)

// prompting says whether the person may be asked to unlock the keyring.
type prompting bool

const (
	quietly prompting = false
	asking  prompting = true
)

// UseKeyring reads the values that are in a keyring, and moves those of the file
// there. It waits for that only briefly. Call it once, before the Vault is shared.
func (v *Vault) UseKeyring(ctx context.Context, ring Keyring, changed func()) {
	v.ring = &timedKeyring{Keyring: ring, ctx: ctx, changed: changed, recovered: func() { v.syncKeyring(quietly) }}
	v.trouble = errSilent
	synced := make(chan struct{})
	go func() {
		v.syncKeyring(prompting(slices.ContainsFunc(v.snapshot(), record.unread)))
		close(synced)
		v.watch(ctx)
	}()
	select {
	case <-synced:
	case <-time.After(time.Second):
	}
}

// Unlock tries the keyring again, which may ask the person for its password.
func (v *Vault) Unlock() {
	if v.ring != nil {
		v.ring.turn.Lock()
		v.ring.pending = nil
		v.ring.turn.Unlock()
		v.syncKeyring(asking)
	}
}

// watch notices when a keyring that is missed opens or comes back. It raises no prompt.
func (v *Vault) watch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(probeInterval):
		}
		if !v.ring.turn.TryLock() {
			continue
		}
		open := v.ring.open
		v.ring.turn.Unlock()
		if !open && v.Keys().Problem != nil && v.ring.probe() == nil {
			v.syncKeyring(quietly)
		}
	}
}

// syncKeyring brings the keyring and the file into step, as far as the keyring allows.
func (v *Vault) syncKeyring(how prompting) {
	if v.ring == nil {
		return
	}
	v.ring.turn.Lock()
	defer v.ring.turn.Unlock()
	v.catchUp(v.reach(how))
}

// withEntry has store save a key, with the entry that now holds its value or, failing that, with none.
func (v *Vault) withEntry(secret Secret, store func(entry string) error) error {
	if v.ring == nil {
		return store("")
	}
	v.ring.turn.Lock()
	defer v.ring.turn.Unlock()
	entry, trouble := "", v.reach(asking)
	if trouble == nil {
		entry, trouble = v.writeEntry(secret)
	}
	defer v.catchUp(trouble)
	return store(entry)
}

func (v *Vault) reach(how prompting) error {
	if err := v.ring.ctx.Err(); err != nil {
		return err // the files may be the next service's by now
	}
	err := v.ring.probe()
	if err == nil && !v.ring.open {
		v.ring.pending = nil // a prompt may have gone with the keyring that raised it
	}
	if v.ring.open = err == nil; errors.Is(err, errLocked) && how == asking {
		return nil
	}
	return err
}

// catchUp ends a round of calls: unless there was trouble, it does all that is waiting.
func (v *Vault) catchUp(trouble error) {
	for _, step := range []func() error{v.readValues, v.moveValues, v.sweep} {
		if trouble == nil {
			trouble = step()
		}
	}
	if trouble == nil && !v.ring.open {
		trouble = v.reach(quietly) // there may have been nothing to unlock it for
	}
	v.mu.Lock()
	v.trouble = trouble
	v.mu.Unlock()
	v.ring.changed()
}

// writeEntry writes a value to a new entry, or returns none if it is too long for
// one. No entry is written twice, so a failure harms no key, and no two data folders meet.
func (v *Vault) writeEntry(secret Secret) (entry string, err error) {
	entry = secret.ID + "/" + rand.Text()
	if err := v.editLoose(func(loose []string) []string { return append(loose, entry) }); err != nil {
		return "", err
	}
	if err := v.ring.write(entry, secret.Value); err != nil {
		return "", unanswered(err)
	}
	return entry, nil
}

func unanswered(err error) error {
	if answered(err) {
		return nil
	}
	return err
}

func (v *Vault) readValues() error {
	return v.refreshRecords(record.unread, func(r record) (value, entry string, err error) {
		value, err = v.ring.read(r.Entry)
		return value, r.Entry, unanswered(err)
	})
}

func (v *Vault) moveValues() error {
	return v.refreshRecords(record.inFile, func(r record) (value, entry string, err error) {
		entry, err = v.writeEntry(r.Secret)
		return r.Value, entry, err
	})
}

// refreshRecords gives each record that wants it a new value and entry. Meanwhile a key
// may be removed or granted, but not replaced: that takes the keyring's turn.
func (v *Vault) refreshRecords(wants func(record) bool, fetch func(record) (value, entry string, err error)) error {
	for _, r := range v.snapshot() {
		if !wants(r) {
			continue
		}
		value, entry, err := fetch(r)
		if err == nil {
			err = v.change(func(records []record) ([]record, error) {
				if at := indexOf(records, r.ID); at >= 0 {
					records[at].Value, records[at].Entry = value, entry
				}
				return records, nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweep deletes the entries of keys that were replaced, removed, or never stored.
func (v *Vault) sweep() error {
	v.mu.Lock()
	loose, records := v.loose, v.records
	v.mu.Unlock()
	for _, entry := range loose {
		if !uses(records, entry) {
			if err := v.ring.call(func() error { return v.ring.Delete(entry) }); !answered(err) {
				return err
			}
		}
	}
	// Entries are only ever added at the end.
	return v.editLoose(func(now []string) []string { return now[len(loose):] })
}

func (v *Vault) editLoose(edit func([]string) []string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.saveLoose(edit(slices.Clone(v.loose)))
}
