package dotfiles

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
)

type settings = map[string]any

func decode(name string, content []byte) (settings, error) {
	decoded := settings{}
	if len(bytes.TrimSpace(content)) == 0 {
		return decoded, nil
	}
	if path.Ext(name) == ".toml" {
		return decoded, toml.Unmarshal(content, &decoded)
	}
	// Some agents allow comments. One on the last line needs an end.
	content, err := hujson.Standardize(slices.Concat(content, []byte("\n")))
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	err = decoder.Decode(&decoded)
	return decoded, err
}

func encode(name string, values settings) ([]byte, error) {
	if path.Ext(name) == ".toml" {
		return toml.Marshal(values)
	}
	content, err := json.MarshalIndent(values, "", "  ")
	return append(content, '\n'), err
}

// pick returns the wanted settings, and the names of the others.
func pick(values settings, wanted []string, prefix string) (picked settings, others []string) {
	picked = settings{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := prefix + key
		table, isTable := values[key].(settings)
		switch {
		case slices.Contains(wanted, name):
			picked[key] = values[key]
		case isTable && slices.ContainsFunc(wanted, func(w string) bool { return strings.HasPrefix(w, name+".") }):
			inner, rest := pick(table, wanted, name+".")
			if others = append(others, rest...); len(inner) > 0 {
				picked[key] = inner
			}
		case name != "$schema":
			others = append(others, name)
		}
	}
	return picked, others
}

// overlay returns below with the settings of above in place of their namesakes.
func overlay(below, above settings) settings {
	merged := settings{}
	maps.Copy(merged, below)
	for key, value := range above {
		under, _ := merged[key].(settings)
		if table, isTable := value.(settings); isTable {
			value = overlay(under, table)
		}
		merged[key] = value
	}
	return merged
}

// merge puts the person's settings over a sandbox's. If they change nothing, its file stays as it is written.
func merge(name string, old, brought []byte) ([]byte, error) {
	below, err := decode(name, old)
	if err != nil {
		return nil, err
	}
	above, err := decode(name, brought)
	if err != nil {
		return nil, err
	}
	if merged := overlay(below, above); !reflect.DeepEqual(merged, below) {
		return encode(name, merged)
	}
	return old, nil
}
