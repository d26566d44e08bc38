package secret

import (
	"slices"
	"strings"
)

// HoldsPlaceholder reports whether a text has any key's placeholder in it.
func HoldsPlaceholder(text string) bool { return strings.Contains(text, placeholderStart) }

// HostsFor says where a sandbox may use a key that lies in one of its folders, among the other variables of its file.
// A stored key goes by its hosts and grants alone. Any other goes to the host that the file names for it, or to its preset's.
func (v *Vault) HostsFor(sandbox string, key Variable, named string, file []Variable) (hosts []string) {
	if checkValue(key.Value) != nil {
		return nil
	}
	if slices.Contains(v.Values(), key.Value) {
		for _, granted := range v.For(sandbox) {
			if granted.Value == key.Value {
				hosts = append(hosts, granted.Hosts...)
			}
		}
		return hosts
	}
	if named != "" {
		return []string{strings.ToLower(named)}
	}
	preset, known := PresetOfVariable(key.Name)
	if !known {
		preset, known = PresetOfValue(key.Value)
	}
	if !known || pointsElsewhere(preset, file) {
		return nil
	}
	return preset.Hosts
}
