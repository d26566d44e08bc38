package secret

import (
	"slices"
	"strings"

	"paddock/backend/api"
)

// normal makes the two ways to name a key's sandboxes agree. Older key files have Sandbox alone.
func normal(key api.Secret) api.Secret {
	names := append([]string{}, key.Sandboxes...)
	if key.Sandbox != "" {
		names = append(names, key.Sandbox)
	}
	slices.Sort(names)
	key.Sandboxes, key.Sandbox, key.Kept = slices.Compact(names), "", ""
	key.Limited = key.Limited || len(names) > 0
	if len(key.Sandboxes) == 1 {
		key.Sandbox = names[0]
	}
	return key
}

// Audience says in words which sandboxes get a key.
func Audience(key api.Secret) string {
	switch {
	case !key.Limited:
		return "every sandbox"
	case len(key.Sandboxes) == 0:
		return "no sandbox"
	}
	return strings.Join(key.Sandboxes, ", ")
}

// rivals reports whether two keys would claim one variable of one sandbox with equal right.
func rivals(a, b api.Secret) bool {
	return a.Env == b.Env && a.Limited == b.Limited &&
		(!a.Limited || slices.ContainsFunc(a.Sandboxes, func(name string) bool { return slices.Contains(b.Sandboxes, name) }))
}

func checkClash(records []record, key api.Secret) error {
	for _, r := range records {
		if other := r.describe(); other.ID != key.ID && rivals(other, key) {
			return api.Errorf(api.CodeConflict, "The key %s uses %s already, for %s.", other.ID, key.Env, Audience(other)).
				Then("Replace or remove that key, or grant the two to different sandboxes.")
		}
	}
	return nil
}

// Grant changes which sandboxes get a key.
func (v *Vault) Grant(id string, grant api.GrantSecret) error {
	return v.change(func(records []record) ([]record, error) {
		at := indexOf(records, id)
		if at < 0 {
			return nil, NotFound(id)
		}
		key := records[at].describe()
		if grant.All != nil {
			key.Limited, key.Sandboxes = !*grant.All, nil
		}
		if !key.Limited && len(grant.Grant)+len(grant.Revoke) > 0 {
			return nil, api.Errorf(api.CodeConflict, "Every sandbox gets the key %s.", id).
				Then("To choose some, run `paddock secret revoke %s --all`, and then grant it to each.", id)
		}
		key = withSandboxes(key, slices.Concat(key.Sandboxes, grant.Grant), grant.Revoke...)
		records[at].Secret.Secret = key
		return records, checkClash(records, key)
	})
}

// Revoke takes every key from a sandbox that is removed, so that a namesake inherits none. The keys stay.
func (v *Vault) Revoke(sandbox string) error {
	return v.change(func(records []record) ([]record, error) {
		for i, r := range records {
			records[i].Secret.Secret = withSandboxes(r.describe(), r.Sandboxes, sandbox)
		}
		return records, nil
	})
}

func withSandboxes(key api.Secret, names []string, except ...string) api.Secret {
	key.Sandbox, key.Sandboxes = "", slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(except, name) })
	return normal(key)
}

// Granted describes the keys of a sandbox, readable or not: those for all that
// its own do not override, and its own.
func (v *Vault) Granted(sandbox string) (keys []api.Secret) {
	for _, r := range v.granted(sandbox) {
		keys = append(keys, r.describe())
	}
	return keys
}

// For returns the keys of a sandbox whose values are at hand.
func (v *Vault) For(sandbox string) (keys []Secret) {
	for _, r := range v.granted(sandbox) {
		if !r.unread() {
			keys = append(keys, r.Secret)
		}
	}
	return keys
}

func (v *Vault) granted(sandbox string) []record {
	var shared, own []record
	for _, r := range v.snapshot() {
		if !r.Limited {
			shared = append(shared, r)
		} else if slices.Contains(r.Sandboxes, sandbox) {
			own = append(own, r)
		}
	}
	return append(slices.DeleteFunc(shared, func(r record) bool {
		return slices.ContainsFunc(own, func(mine record) bool { return mine.Env == r.Env })
	}), own...)
}
