package api

// ProjectFileName is the file, at the top of a project, in which a team commits its settings.
const ProjectFileName = "paddock.toml"

// ProjectSettings are all that a paddock.toml can ask for. Each means what it does in CreateSandbox.
type ProjectSettings struct {
	Setup string `json:"setup,omitempty"`
	Image string `json:"image,omitempty"`
	ChangeCaps
	Idle       string            `json:"idle,omitempty"`
	Browser    bool              `json:"browser,omitempty"`
	Unattended bool              `json:"unattended,omitempty"`
	Approval   ApprovalMode      `json:"approval,omitempty" enum:"allowlist,approval-always" doc:"Counts only where it asks more."`
	Allow      []string          `json:"allow,omitempty"`
	Deny       []string          `json:"deny,omitempty"`
	Net        NetMode           `json:"net,omitempty" enum:"none,ask"`
	Hosts      []string          `json:"hosts,omitempty" doc:"Allowed as long as they lead to public addresses."`
	Hide       []string          `json:"hide,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
}

// ProjectChoice is what the person has accepted of a project's offer.
type ProjectChoice struct {
	Digest       string              `json:"digest,omitempty" doc:"Of the accepted paddock.toml."`
	Settings     ProjectSettings     `json:"settings,omitzero" doc:"With no digest: the restrictions of one that was accepted earlier."`
	Setup        string              `json:"setup,omitempty" doc:"The detected set-up command."`
	Devcontainer *DevcontainerChoice `json:"devcontainer,omitempty"`
}

// ProjectPartKind says where a part of an offer comes from.
type ProjectPartKind string

// The kinds.
const (
	PartFile         ProjectPartKind = "file"
	PartDevcontainer ProjectPartKind = "devcontainer"
	PartSetup        ProjectPartKind = "setup"
)

// ProjectPart is something that a project asks for, and that needs the person's yes.
type ProjectPart struct {
	Kind     ProjectPartKind `json:"kind" enum:"file,devcontainer,setup"`
	Title    string          `json:"title"`
	Digest   string          `json:"digest"`
	Items    []ProjectItem   `json:"items" doc:"All of it, to show. Hidden characters are spelled out."`
	Accepted *bool           `json:"accepted,omitempty" doc:"The answer for exactly this content, if there is one."`
	Changed  bool            `json:"changed,omitempty" doc:"There is an answer, but for other content."`
	Problem  *Error          `json:"problem,omitempty" doc:"The mistake that keeps it from being accepted, with its line."`
}

// ProjectItem is one setting, in words.
type ProjectItem struct {
	Label string   `json:"label"`
	Lines []string `json:"lines"`
}

// ProjectOffer is what a folder asks of its sandboxes, and how the person has answered.
type ProjectOffer struct {
	Parts      []ProjectPart `json:"parts"`
	Toolchains []Toolchain   `json:"toolchains,omitempty" doc:"These need no yes."`
	PassedOver []PassedOver  `json:"passedOver,omitempty"`
	Choice     ProjectChoice `json:"choice" doc:"What a new sandbox on the folder gets, by the answers so far."`
}

// ProjectAnswer is a yes or no to a part, as the person saw it.
type ProjectAnswer struct {
	Kind   ProjectPartKind `json:"kind" enum:"file,devcontainer,setup"`
	Digest string          `json:"digest" doc:"One that has changed since is refused."`
	Accept bool            `json:"accept"`
}

// AnswerProject remembers answers for a folder.
type AnswerProject struct {
	Path    string          `json:"path"`
	Answers []ProjectAnswer `json:"answers" maxItems:"3"`
}

// InitProject writes a folder's paddock.toml.
type InitProject struct {
	Path     string           `json:"path"`
	Settings *ProjectSettings `json:"settings,omitempty" doc:"By default, the set-up that is detected."`
	Force    bool             `json:"force,omitempty" doc:"Replace one that is there."`
}

// ProjectFile is a paddock.toml that has been written.
type ProjectFile struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}
