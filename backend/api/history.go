package api

import "time"

// History sums up a sandbox's checkpoints and changes.
type History struct {
	Revision    int64  `json:"revision" doc:"Grows when there is a new checkpoint, an undo or an apply."`
	Changed     int    `json:"changed,omitempty" doc:"How many files have changed since the last turn began, as of the newest checkpoint."`
	Problem     string `json:"problem,omitempty" doc:"Why the last checkpoint failed, and the next step. Newer work is not protected."`
	Unprotected string `json:"unprotected,omitempty" doc:"What could not be stored. Nothing runs until a card about it is answered."`
}

// CheckpointKind says why a checkpoint was taken.
type CheckpointKind string

// The kinds of checkpoint.
const (
	AtStart     CheckpointKind = "start"
	AtStop      CheckpointKind = "stop"
	AtTurnStart CheckpointKind = "turn-start"
	AtTurnEnd   CheckpointKind = "turn-end"
	BeforeStep  CheckpointKind = "before-step" // files changed while no command or tool ran
	AfterStep   CheckpointKind = "step"        // a command or a tool changed files
	OnDemand    CheckpointKind = "manual"
	BeforeUndo  CheckpointKind = "before-undo"
	AfterUndo   CheckpointKind = "after-undo"
	BeforeApply CheckpointKind = "before-apply"
)

// Checkpoint is the state of a sandbox's folders at one moment.
type Checkpoint struct {
	ID      string         `json:"id"`
	Time    time.Time      `json:"time"`
	Kind    CheckpointKind `json:"kind" enum:"start,stop,turn-start,turn-end,before-step,step,manual,before-undo,after-undo,before-apply"`
	Label   string         `json:"label" doc:"The start of the prompt or the command, or the person's own note. May be empty."`
	Sandbox string         `json:"sandbox" doc:"The sandbox that took it. It may be another on the same folder, or one that is removed."`
	Turn    string         `json:"turn,omitempty" doc:"The same for the checkpoints of one turn."`
	Folders []string       `json:"folders" doc:"Those of the sandbox's folders that it holds."`
	Files   int            `json:"files"`
	Changed int            `json:"changed" doc:"Files that differ from the checkpoint before it."`
	Pinned  bool           `json:"pinned" doc:"A mass deletion followed it, so it is never pruned."`
	Folded  int            `json:"folded,omitempty" doc:"In a folded list, how many older ones it stands for too. Changed includes theirs."`

	Original bool `json:"original,omitempty" doc:"It is of the folder that a copy was made from, so an undo from it changes that folder."`
}

// TakeCheckpoint asks for a checkpoint now.
type TakeCheckpoint struct {
	Label string `json:"label,omitempty" maxLength:"200"`
}

// ChangeKind is what happened to a path.
type ChangeKind string

// The kinds of change.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
)

// EntryType is what lies at a path.
type EntryType string

// The types of entry. A folder is listed only when it is empty or its mode has changed.
const (
	EntryFile   EntryType = "file"
	EntryLink   EntryType = "link"
	EntryFolder EntryType = "folder"
	EntryGit    EntryType = "git" // a .git with all that is in it
)

// FileRef names a path in a shared folder.
type FileRef struct {
	Folder string `json:"folder,omitempty" doc:"The shared folder; left out, any of them."`
	Path   string `json:"path" doc:"As it was listed."`
}

// Change is one path that differs.
type Change struct {
	Folder      string     `json:"folder" doc:"The shared folder's path on the computer."`
	Path        string     `json:"path" doc:"Relative to the folder, with slashes. A byte that is not UTF-8 is written \\xNN."`
	Change      ChangeKind `json:"change" enum:"added,modified,deleted"`
	Risky       bool       `json:"risky" doc:"The file can make the computer run code."`
	Risk        string     `json:"risk,omitempty" doc:"How, as a sentence."`
	Type        EntryType  `json:"type" enum:"file,link,folder,git"`
	Unprotected bool       `json:"unprotected,omitempty" doc:"No checkpoint holds one side of it, so it cannot be undone."`
	Lines       *LineCount `json:"lines,omitempty" doc:"For the first 200 small text files, when asked for."`
	By          Author     `json:"by,omitempty" enum:"you,both" doc:"Who changed it, unless the sandbox alone did. An undo keeps your save."`
	Ignored     bool       `json:"ignored,omitempty" doc:"Git ignores it, so lists fold it away. It is protected like any other."`
	Refs        string     `json:"refs,omitempty" doc:"For a .git, what happened to its branches, tags and stashes. May quote an agent."`
	HistoryLost bool       `json:"historyLost,omitempty" doc:"A .git is gone, replaced or has lost commits. An undo restores it unasked."`
}

// Author says who made a change. The zero value is the sandbox.
type Author string

// The authors.
const (
	ByYou  Author = "you"
	ByBoth Author = "both"
)

// LineCount is the size of a change to a text.
type LineCount struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Changes are all paths that differ between two moments, by folder and path.
type Changes struct {
	Since   *Checkpoint `json:"since,omitempty" doc:"What they are measured from; missing when there is no checkpoint."`
	Changes []Change    `json:"changes"`
}

// Diff is the change to one path.
type Diff struct {
	Change
	OldMode string `json:"oldMode,omitempty" doc:"Octal, such as 644. Empty where there is nothing, or a symlink."`
	NewMode string `json:"newMode,omitempty"`
	OldSize int64  `json:"oldSize"`
	NewSize int64  `json:"newSize"`
	Note    string `json:"note,omitempty" doc:"A sentence on what the hunks do not show: a binary or large file, a folder, .git."`
	Hunks   []Hunk `json:"hunks" doc:"With three lines of context. A symlink's text is its target."`

	Before *FileSide `json:"before,omitempty" doc:"The whole file, if no other diff was asked for."`
	After  *FileSide `json:"after,omitempty"`
}

// DiffScope asks for many diffs at once.
type DiffScope struct {
	Since string    `json:"since,omitempty" doc:"As for the changes."`
	Until string    `json:"until,omitempty"`
	Paths []FileRef `json:"paths,omitempty" doc:"Only these files and folders."`
}

// Diffs are the changes line by line, up to about 64 MB.
type Diffs struct {
	Diffs []Diff `json:"diffs"`
	More  int    `json:"more" doc:"How many did not fit."`
}

// Hunk is a run of changed lines with their context.
type Hunk struct {
	Lines []DiffLine `json:"lines"`
}

// LineKind says on which sides of a diff a line is.
type LineKind string

// The kinds of line.
const (
	LineSame    LineKind = "same"
	LineAdded   LineKind = "added"
	LineRemoved LineKind = "removed"
)

// DiffLine is one line of a Hunk.
type DiffLine struct {
	Kind      LineKind `json:"kind" enum:"same,added,removed"`
	Old       int      `json:"old,omitempty" doc:"Its number before, from 1."`
	New       int      `json:"new,omitempty" doc:"Its number after."`
	Text      string   `json:"text" doc:"Without its line feed; a carriage return stays."`
	NoNewline bool     `json:"noNewline,omitempty" doc:"The file ends here with no line feed."`
}

// Omission is why checkpoints leave a path out.
type Omission string

// The omissions.
const (
	OmitHidden     Omission = "hidden"
	OmitLarge      Omission = "large"
	OmitIgnored    Omission = "ignored" // a dependency or build folder that git ignores
	OmitUnreadable Omission = "unreadable"
	OmitSpecial    Omission = "special" // a socket, a pipe or a device
)

// Unprotected is a file or folder that checkpoints leave out.
type Unprotected struct {
	Path   string   `json:"path"`
	Reason Omission `json:"reason" enum:"hidden,large,ignored,unreadable,special"`
}

// Protection is what checkpoints do for one folder.
type Protection struct {
	Folder      string        `json:"folder"`
	Used        int64         `json:"used" doc:"Bytes that its checkpoints take on disk."`
	Budget      int64         `json:"budget" doc:"Above this many bytes, old checkpoints are pruned."`
	MaxFileSize int64         `json:"maxFileSize" doc:"The most data that the whole folder can hold. No file has a limit of its own."`
	Unprotected []Unprotected `json:"unprotected" doc:"The first 1,000."`
	More        int           `json:"more" doc:"How many more there are."`
}

// SetBudget changes the space that a folder's checkpoints may take.
type SetBudget struct {
	Folder string `json:"folder,omitempty" doc:"Left out, each of the sandbox's folders."`
	Budget int64  `json:"budget" minimum:"1048576" doc:"Bytes."`
}
