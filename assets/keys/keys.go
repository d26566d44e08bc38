// Package keys embeds the presets for well-known keys.
package keys

import _ "embed"

// Presets is a JSON list of api.SecretPreset.
//
//go:embed presets.json
var Presets []byte
