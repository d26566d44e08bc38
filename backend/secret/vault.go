// Package secret keeps keys on the computer, in a file that only the user can read.
package secret

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"paddock/backend/api"
)

// Limits of a key's value. A shorter one would be mistaken for ordinary text in replies.
const (
	minValue = 8
	MaxValue = 16 << 10
)

// Secret is a key with its value. Its JSON is a stored format: only add to it.
type Secret struct {
	api.Secret
	Value string `json:"value"`
}

// Placeholder is what a sandbox holds in place of the key in that variable.
func Placeholder(env string) string { return "paddock-placeholder-" + env + "-end" }

// Vault holds the keys.
type Vault struct {
	path string

	mu      sync.Mutex // guards secrets and the file
	secrets []Secret
}

// Open reads the keys kept in a folder.
func Open(folder string) (*Vault, error) {
	v := &Vault{path: filepath.Join(folder, "keys.json")}
	content, err := os.ReadFile(v.path)
	if os.IsNotExist(err) {
		return v, nil
	}
	if err == nil && (json.Unmarshal(content, &v.secrets) != nil || slices.ContainsFunc(v.secrets, func(s Secret) bool { return len(s.Value) < minValue })) {
		err = errors.New("it is damaged") // the parser's own words could quote a key
	}
	if err != nil {
		return nil, api.Errorf(api.CodeInternal, "The key file %s cannot be read: %v.", v.path, err).Then("Move it aside, and enter your keys again.")
	}
	return v, nil
}

// Set stores a key, in place of any with the same id.
func (v *Vault) Set(secret Secret) error {
	secret.Value = strings.TrimSpace(strings.TrimPrefix(secret.Value, "\ufeff"))
	if err := check(secret); err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, other := range v.secrets {
		if other.ID != secret.ID && other.Env == secret.Env && other.Sandbox == secret.Sandbox {
			return api.Errorf(api.CodeConflict, "The key %s uses %s already.", other.ID, secret.Env).Then("Remove it with `paddock secret rm %s`.", other.ID)
		}
	}
	return v.save(append(v.without(func(old Secret) bool { return old.ID == secret.ID }), secret))
}

func check(secret Secret) error {
	switch {
	case !regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,62}$`).MatchString(secret.ID):
		return api.Errorf(api.CodeInvalid, "%.80q cannot name a key.", secret.ID).Then("Use up to 63 letters, digits, dots, dashes and underscores.")
	case !regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`).MatchString(secret.Env):
		return api.Errorf(api.CodeInvalid, "%.80q cannot name a variable.", secret.Env).Then("Use one like GITHUB_TOKEN.")
	case len(secret.Hosts) == 0 || len(secret.Hosts) > 100:
		return api.Errorf(api.CodeInvalid, "A key needs between 1 and 100 hosts.").Then("Name each host that may receive it.")
	case len(secret.Value) < minValue || len(secret.Value) > MaxValue:
		return api.Errorf(api.CodeInvalid, "A key has between %d and %d characters; this one has %d.", minValue, MaxValue, len(secret.Value)).Then("Paste the whole key.")
	case strings.ContainsFunc(secret.Value, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) }):
		return api.Errorf(api.CodeInvalid, "The key holds a line break or a character that no header can carry.").Then("Paste the key alone.")
	}
	return nil
}

// Delete removes the keys that match, and reports whether there were any.
func (v *Vault) Delete(match func(Secret) bool) (bool, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	kept := v.without(match)
	if len(kept) == len(v.secrets) {
		return false, nil
	}
	return true, v.save(kept)
}

// List describes every key.
func (v *Vault) List() []api.Secret {
	v.mu.Lock()
	defer v.mu.Unlock()
	list := []api.Secret{}
	for _, secret := range v.secrets {
		list = append(list, secret.Secret)
	}
	return list
}

// For returns the keys of a sandbox: its own, and the global ones that those do not override.
func (v *Vault) For(sandbox string) []Secret {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.without(func(secret Secret) bool {
		if secret.Sandbox != "" {
			return secret.Sandbox != sandbox
		}
		return sandbox != "" && slices.ContainsFunc(v.secrets, func(own Secret) bool { return own.Sandbox == sandbox && own.Env == secret.Env })
	})
}

func (v *Vault) without(match func(Secret) bool) []Secret {
	return slices.DeleteFunc(slices.Clone(v.secrets), match)
}

func (v *Vault) save(secrets []Secret) error {
	content, err := json.MarshalIndent(secrets, "", "  ")
	if err == nil {
		err = WriteFile(v.path, content)
	}
	if err == nil {
		v.secrets = secrets
	}
	return err
}

// WriteFile replaces a file that only the user can read, whole or not at all.
func WriteFile(path string, content []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
