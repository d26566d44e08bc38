// Package secret keeps keys on the computer: their values in the system's
// keyring or, with none, in a file that only the user can read.
package secret

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"paddock/backend/api"
)

// Limits of the keys. A shorter value would be mistaken for ordinary text in replies.
const (
	minValue = 8
	MaxValue = 16 << 10
	maxKeys  = 500
)

const placeholderStart = "paddock-placeholder-"

// Secret is a key with its value. Its JSON is a stored format: only add to it.
type Secret struct {
	api.Secret
	Value string `json:"value"`
}

// Placeholder is what a sandbox holds in place of the key in that variable.
func Placeholder(env string) string { return placeholderStart + env + "-end" }

// Vault holds the keys. Values are read once and then served from memory, so
// that no request of a sandbox's ever waits for the keyring.
type Vault struct {
	path string
	ring *timedKeyring // nil when the keyring is not to be used

	mu      sync.Mutex // guards all below, and the files; never held while the keyring is called
	records []record
	loose   []string // entries of the keyring that may belong to no key
	trouble error    // why the keyring did not serve when it was last tried
}

// Open reads the keys kept in a folder. It leaves the keyring alone until UseKeyring.
func Open(folder string) (*Vault, error) {
	v := &Vault{path: filepath.Join(folder, "keys.json")}
	if err := v.load(); err != nil {
		return nil, api.Errorf(api.CodeInternal, "The key file %s cannot be read: %v.", v.path, err).
			Then("Move it aside, and enter your keys again.")
	}
	return v, nil
}

// Set stores a key, in place of any with the same id.
func (v *Vault) Set(secret Secret) error {
	secret.Value, secret.Secret = Trim(secret.Value), normal(secret.Secret)
	if err := check(secret); err != nil {
		return err
	}
	return v.withEntry(secret, func(entry string) error {
		return v.change(func(records []record) ([]record, error) {
			at := indexOf(records, secret.ID)
			switch {
			case at >= 0:
				records[at] = record{secret, entry}
			case len(records) >= maxKeys:
				return nil, api.Errorf(api.CodeTooLarge, "Paddock keeps up to %d keys.", maxKeys).Then("Remove one first.")
			default:
				records = append(records, record{secret, entry})
			}
			return records, checkClash(records, secret.Secret)
		})
	})
}

// Trim takes off what comes along when a key is pasted.
func Trim(value string) string { return strings.TrimSpace(strings.TrimPrefix(value, "\ufeff")) }

func indexOf(records []record, id string) int {
	return slices.IndexFunc(records, func(r record) bool { return r.ID == id })
}

func check(secret Secret) error {
	// Neither name is quoted, since a key may have been pasted in its place.
	switch {
	case !regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,62}$`).MatchString(secret.ID):
		return api.Errorf(api.CodeInvalid, "That cannot name a key.").Then("Use up to 63 letters, digits, dots, dashes and underscores.")
	case !regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`).MatchString(secret.Env):
		return api.Errorf(api.CodeInvalid, "That cannot name a variable.").Then("Use a name alone, like GITHUB_TOKEN.")
	case slices.Contains([]string{"PATH", "HOME", "USER", "SHELL", "LANG", "TERM"}, secret.Env):
		return api.Errorf(api.CodeInvalid, "A sandbox needs %s for itself.", secret.Env).Then("Use a variable like GITHUB_TOKEN.")
	case secret.Workspace != "" && !regexp.MustCompile(`^wrkspc_\w{1,100}$`).MatchString(secret.Workspace):
		return api.Errorf(api.CodeInvalid, "That is not the id of a workspace.").
			Then("Copy the one that begins with wrkspc_ from the Claude Console, under Settings.")
	case len(secret.Hosts) == 0 || len(secret.Hosts) > 100:
		return api.Errorf(api.CodeInvalid, "A key needs between 1 and 100 hosts.").Then("Name each host that may receive it.")
	}
	return checkValue(secret.Value)
}

func checkValue(value string) error {
	switch {
	case strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) }):
		return api.Errorf(api.CodeInvalid, "The key holds a line break or a character that no header can carry.").Then("Paste the key alone.")
	case len(value) < minValue || len(value) > MaxValue:
		return api.Errorf(api.CodeInvalid, "A key has between %d and %d characters; this one has %d.", minValue, MaxValue, len(value)).
			Then("Paste the whole key.")
	case strings.Contains(value, placeholderStart):
		return api.Errorf(api.CodeInvalid, "That is a sandbox's placeholder.").Then("Paste the key itself.")
	}
	return nil
}

// Delete removes the keys that match, and reports whether there were any.
func (v *Vault) Delete(match func(Secret) bool) (found bool, err error) {
	err = v.change(func(records []record) ([]record, error) {
		kept := slices.DeleteFunc(records, func(r record) bool { return match(r.Secret) })
		found = len(kept) < len(records)
		return kept, nil
	})
	if found && err == nil {
		v.syncKeyring(quietly)
	}
	return found, err
}

// List describes every key.
func (v *Vault) List() []api.Secret {
	list := []api.Secret{}
	for _, r := range v.snapshot() {
		list = append(list, r.describe())
	}
	return list
}

// Find describes the key with that id.
func (v *Vault) Find(id string) (api.Secret, bool) {
	records := v.snapshot()
	if at := indexOf(records, id); at >= 0 {
		return records[at].describe(), true
	}
	return api.Secret{}, false
}

// NotFound is the error for an id that no key has.
func NotFound(id string) error {
	return api.Errorf(api.CodeNotFound, "There is no key named %.63q.", id).Then("List them with `paddock secret ls`.")
}

// FreeID keeps a new key from replacing another.
func (v *Vault) FreeID(stem string) string {
	id, taken := stem, v.snapshot()
	for n := 2; indexOf(taken, id) >= 0; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	return id
}

// snapshot must not be written to. A change replaces the list, and never edits it.
func (v *Vault) snapshot() []record {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.records
}
