package api

// Kept says where a key's value is.
type Kept string

// The places of a value. An unreadable one belongs in the keyring, which has not given it.
const (
	KeptInKeyring  Kept = "keyring"
	KeptInFile     Kept = "file"
	KeptUnreadable Kept = "unreadable"
)

// WorkspaceHeader carries a Secret's Workspace.
const WorkspaceHeader = "anthropic-workspace-id"

// Secret describes a stored key. No reply ever holds its value.
type Secret struct {
	ID        string   `json:"id"`
	Env       string   `json:"env" doc:"The variable that holds its placeholder inside."`
	Hosts     []string `json:"hosts" doc:"Where the relay may use it, as HOST or HOST:PORT."`
	Limited   bool     `json:"limited" doc:"Only the sandboxes listed get it, which may be none. Otherwise all do."`
	Sandboxes []string `json:"sandboxes"`
	Sandbox   string   `json:"sandbox,omitempty" doc:"Set when just one sandbox gets it."`
	Kept      Kept     `json:"kept,omitempty" enum:"keyring,file,unreadable"`
	Workspace string   `json:"workspace,omitempty" doc:"The id that is sent with an Anthropic key that is bound to no workspace."`
}

// SetSecret stores a key, or replaces one. What it leaves out comes from the
// preset that it names, else from the key that it replaces, else from the preset with the key's id.
type SetSecret struct {
	Preset    string   `json:"preset,omitempty"`
	Env       string   `json:"env,omitempty"`
	Hosts     []string `json:"hosts,omitempty" maxItems:"100"`
	All       *bool    `json:"all,omitempty" doc:"Whether every sandbox gets it. With no sandbox either, a replaced key's grants stay."`
	Sandboxes []string `json:"sandboxes,omitempty" maxItems:"1000" doc:"The only sandboxes that get it."`
	Sandbox   string   `json:"sandbox,omitempty" doc:"One more of those."`
	Workspace *string  `json:"workspace,omitempty" doc:"For an Anthropic key that is bound to no workspace. Empty removes a stored one."`
	Value     string   `json:"value"`
}

// GrantSecret changes which sandboxes get a key.
type GrantSecret struct {
	All    *bool    `json:"all,omitempty" doc:"Start from every sandbox, or from none."`
	Grant  []string `json:"grant,omitempty" maxItems:"1000"`
	Revoke []string `json:"revoke,omitempty" maxItems:"1000"`
}

// SecretPreset knows the variable and the hosts of a well-known key.
type SecretPreset struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	Hint       string   `json:"hint"`
	Env        string   `json:"env"`
	Aliases    []string `json:"aliases,omitempty" doc:"Other variables that an import takes for it."`
	Hosts      []string `json:"hosts"`
	Prefixes   []string `json:"prefixes" doc:"How such keys begin."`
	BaseURLEnv string   `json:"baseUrlEnv" doc:"The variable that points its clients at another host."`
	Limited    bool     `json:"limited,omitempty" doc:"No sandbox gets it until it is granted."`
	Git        bool     `json:"git,omitempty" doc:"Git signs in with it."`
}

// ImportSecrets stores the keys of a .env file.
type ImportSecrets struct {
	Content   []byte   `json:"content" doc:"The file as it was saved, up to 512 KB."`
	Env       string   `json:"env,omitempty" doc:"Import this variable alone."`
	Hosts     []string `json:"hosts,omitempty" maxItems:"100" doc:"The hosts of that variable."`
	Sandboxes []string `json:"sandboxes,omitempty" maxItems:"1000" doc:"The only sandboxes that get the keys."`
	Replace   bool     `json:"replace,omitempty" doc:"Replace the value of a stored key that has the same variable."`
}

// ImportOutcome is what became of one variable.
type ImportOutcome string

// The outcomes of an import. After the last three nothing is stored.
const (
	ImportStored     ImportOutcome = "stored"
	ImportUnchanged  ImportOutcome = "unchanged"
	ImportDiffers    ImportOutcome = "differs"
	ImportNeedsHosts ImportOutcome = "needs-hosts"
	ImportUnusable   ImportOutcome = "unusable"
)

// ImportedSecret reports on one variable of a .env file.
type ImportedSecret struct {
	Env     string        `json:"env"`
	Outcome ImportOutcome `json:"outcome" enum:"stored,unchanged,differs,needs-hosts,unusable"`
	ID      string        `json:"id,omitempty" doc:"The stored key of that variable."`
	Detail  string        `json:"detail" doc:"What happened, as a sentence."`
}

// Keys are the stored keys, and where their values are kept.
type Keys struct {
	Secrets []Secret `json:"secrets"`
	Keyring bool     `json:"keyring" doc:"New values go to the system's keyring."`
	Where   string   `json:"where" doc:"Where values are kept, and why, in a sentence or two."`
	Problem *Error   `json:"problem,omitempty" doc:"Set while the keyring is out of reach, or lacks a key."`
}
