package api

// FolderFacts say what sharing a folder would bring with it.
type FolderFacts struct {
	Path     string   `json:"path" doc:"Its real path, where it appears inside."`
	Refusal  *Error   `json:"refusal,omitempty" doc:"Why it cannot be shared."`
	MainGit  string   `json:"mainGit,omitempty" doc:"For a git worktree: the main .git, which is shared too unless it is a copy."`
	Private  []string `json:"private" doc:"The dependency folders that a sandbox would keep to itself."`
	Secrets  []string `json:"secrets" doc:"Globs of files in it that look as if they hold keys."`
	KeyFiles []string `json:"keyFiles,omitempty" doc:"The first 100 files with keys, which a container would not see."`

	IgnoresCase bool `json:"ignoresCase,omitempty" doc:"Its disk ignores case, so only a copy can keep files out."`
}

// Covers are the places in live and read-only folders where a sandbox does not see the computer's files.
type Covers struct {
	Private      []string `json:"private" doc:"Dependency folders of its own, which start empty, as of its last start."`
	Masked       []string `json:"masked" doc:"While it runs: the first 100 hidden files and folders."`
	MaskedCount  int      `json:"maskedCount"`
	Tracked      []string `json:"tracked,omitempty" doc:"Those of masked that git tracks, and so still holds in its history."`
	KeptOut      []string `json:"keptOut,omitempty" doc:"The first 100 files whose keys stay outside: stand-ins, empty or missing."`
	KeptOutCount int      `json:"keptOutCount,omitempty"`
	Exposed      []string `json:"exposed,omitempty" doc:"With host isolation: the first 100 readable key files at its last start."`
	Problem      string   `json:"problem,omitempty" doc:"Why a private folder is not in place, and the next step."`
	Notice       string   `json:"notice,omitempty" doc:"What an agent is told of all this."`

	IgnoreCase      []string `json:"ignoreCase,omitempty" doc:"Its folders on a disk that ignores case, as of its last start."`
	PrivateBypassed bool     `json:"privateBypassed,omitempty" doc:"Another spelling reaches the computer's own, so checkpoints cover those."`
}

// ChangeShares alters what a sandbox sees of the computer. All but Hide, Show and Unshow restart one that runs.
type ChangeShares struct {
	Share     []Folder `json:"share,omitempty" doc:"Folders to add, or to give another mode."`
	Unshare   []string `json:"unshare,omitempty" doc:"Folders to remove."`
	Workdir   string   `json:"workdir,omitempty" doc:"The folder to put first, which makes it the working directory."`
	Hide      []string `json:"hide,omitempty" doc:"Globs to add."`
	Unhide    []string `json:"unhide,omitempty" doc:"Globs to remove."`
	Show      []string `json:"show,omitempty" doc:"Globs or full paths of files with keys to let in."`
	Unshow    []string `json:"unshow,omitempty" doc:"Entries of show to remove."`
	ShareDeps *bool    `json:"shareDeps,omitempty"`
	Confirmed bool     `json:"confirmed,omitempty" doc:"Without it, ending programs or remaking a copy fails as unconfirmed."`
	Force     bool     `json:"force,omitempty" doc:"Also when a copy that must go holds work that is not applied."`
}
