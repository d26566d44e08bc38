package api

// GitSettings are those of the person's git settings for a folder that run no program and hold no credential.
type GitSettings struct {
	Values     []GitSetting `json:"values,omitempty" maxItems:"1000" doc:"In git's order: of two with one key, the later holds."`
	Ignore     []byte       `json:"ignore,omitempty" doc:"The content of core.excludesFile."`
	Attributes []byte       `json:"attributes,omitempty" doc:"The content of core.attributesFile."`
}

// GitSetting is one line of git's configuration.
type GitSetting struct {
	Key   string `json:"key" maxLength:"2000"`
	Value string `json:"value" maxLength:"2000"`
}
