package secret

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"paddock/assets/keys"
	"paddock/backend/api"
	"paddock/backend/text/lazyregexp"
)

// Presets lists the well-known keys.
var Presets = sync.OnceValue(func() (presets []api.SecretPreset) {
	if err := json.Unmarshal(keys.Presets, &presets); err != nil {
		panic(fmt.Sprintf("the embedded presets are wrong: %v", err))
	}
	return presets
})

func presetWhere(match func(api.SecretPreset) bool) (api.SecretPreset, bool) {
	if at := slices.IndexFunc(Presets(), match); at >= 0 {
		return Presets()[at], true
	}
	return api.SecretPreset{}, false
}

// FindPreset returns the preset with that id.
func FindPreset(id string) (api.SecretPreset, error) {
	var ids []string
	for _, preset := range Presets() {
		if preset.ID == id {
			return preset, nil
		}
		ids = append(ids, preset.ID)
	}
	return api.SecretPreset{}, api.Errorf(api.CodeInvalid, "There is no preset named %.20q.", id).
		Then("Choose one of %s.", strings.Join(ids, ", "))
}

// PresetOfVariable returns the preset whose key people put in that variable.
func PresetOfVariable(env string) (api.SecretPreset, bool) {
	return presetWhere(func(preset api.SecretPreset) bool { return preset.Env == env || slices.Contains(preset.Aliases, env) })
}

// PresetOfValue returns the preset whose keys begin as that one does.
func PresetOfValue(value string) (api.SecretPreset, bool) {
	return presetWhere(func(preset api.SecretPreset) bool {
		return slices.ContainsFunc(preset.Prefixes, func(prefix string) bool { return strings.HasPrefix(Trim(value), prefix) })
	})
}

// Plan fills in what a request leaves out. Its hosts and sandboxes have been checked.
func (v *Vault) Plan(id string, request api.SetSecret) (Secret, error) {
	key, stored := v.Find(id)
	if !stored && request.Preset == "" && (request.Env == "" || len(request.Hosts) == 0) {
		if _, err := FindPreset(id); err == nil {
			request.Preset = id
		}
	}
	if request.Preset != "" {
		preset, err := FindPreset(request.Preset)
		if err != nil {
			return Secret{}, err
		}
		if actual, known := PresetOfValue(request.Value); known && actual.ID != preset.ID {
			return Secret{}, api.Errorf(api.CodeInvalid, "That looks like another kind of key: %s.", actual.Title).
				Then("Use the preset %s for it.", actual.ID)
		}
		key.Env, key.Hosts, key.Limited = preset.Env, preset.Hosts, key.Limited || preset.Limited
	}
	if request.Env != "" {
		key.Env = request.Env
	}
	if len(request.Hosts) > 0 {
		key.Hosts = request.Hosts
	}
	if request.Workspace != nil {
		key.Workspace = Trim(*request.Workspace)
	}
	switch named := len(request.Sandboxes) > 0; {
	case named && request.All != nil && *request.All:
		return Secret{}, api.Errorf(api.CodeInvalid, "A key is for every sandbox or for those named, not both.").Then("Leave one out.")
	case named || request.All != nil:
		key.Limited = named || !*request.All
		key = withSandboxes(key, request.Sandboxes)
	}
	key.ID = id
	return Secret{key, request.Value}, nil
}

var (
	keyName  = lazyregexp.New(`(?i)(^|_)((api|access|private)?key|token|secret|password|passwd|pat|credentials?)$`)
	keyValue = lazyregexp.New(`PRIVATE KEY-----|^\w[\w+]*://[^/\s]*:[^/\s]+@`)
)

// LooksLikeKey guesses whether a variable holds a key or a password. It is for warnings alone.
func LooksLikeKey(name, value string) bool {
	_, known := PresetOfValue(value)
	return len(value) >= minValue && (known || keyName().MatchString(name) || keyValue().MatchString(value))
}
