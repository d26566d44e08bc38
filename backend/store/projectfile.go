package store

import "paddock/backend/api"

// ProjectFile is the paddock.toml that a Sandbox follows.
type ProjectFile struct {
	Digest   string              `json:"digest,omitempty"`
	Settings api.ProjectSettings `json:"settings,omitzero"`
}
