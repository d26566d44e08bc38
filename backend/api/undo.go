package api

// UndoScope says what to undo. With neither since nor to, it is the last turn that changed a file.
type UndoScope struct {
	Since string    `json:"since,omitempty" doc:"Revert the turns after this checkpoint, but not changes between or after them."`
	To    string    `json:"to,omitempty" doc:"Put everything back as it was at this checkpoint, whoever changed it."`
	Paths []FileRef `json:"paths,omitempty" doc:"Only these. A .git that has its history must be named; . stands for all else."`
}

// UndoAction is what an undo does to a path.
type UndoAction string

// The actions.
const (
	UndoRestore UndoAction = "restore" // brings back what is gone
	UndoRevert  UndoAction = "revert"  // replaces what is there
	UndoDelete  UndoAction = "delete"
)

// UndoStatus says whether a step is taken.
type UndoStatus string

// The statuses.
const (
	UndoReady    UndoStatus = "ready"
	UndoConflict UndoStatus = "conflict" // it changed after the turn too: kept unless named in Overwrite
	UndoOptional UndoStatus = "optional" // a .git that is not named in Paths: kept
	UndoBlocked  UndoStatus = "blocked"  // kept in any case
)

// UndoStep is one path of an undo.
type UndoStep struct {
	Folder  string     `json:"folder"`
	Path    string     `json:"path"`
	Type    EntryType  `json:"type" enum:"file,link,folder,git"`
	Action  UndoAction `json:"action" enum:"restore,revert,delete"`
	Status  UndoStatus `json:"status" enum:"ready,conflict,optional,blocked"`
	Reason  string     `json:"reason,omitempty" doc:"Why it is not ready, as a sentence."`
	Refs    string     `json:"refs,omitempty" doc:"For a .git, what has happened to its branches, tags and stashes since then."`
	Ignored bool       `json:"ignored,omitempty" doc:"Git ignores it, so lists fold it away."`
	Risky   bool       `json:"risky,omitempty" doc:"The file that the undo writes can make the computer run code."`
}

// Matters reports whether an undo that does not take the step is incomplete. Only a .git whose refs are as they were may stay.
func (s UndoStep) Matters() bool { return s.Status != UndoOptional || s.Refs != "" }

// UndoPlan lists what an undo would touch. Nothing has been changed.
type UndoPlan struct {
	ID    string      `json:"id" doc:"Pass it to the undo, which then touches nothing but what is listed here."`
	Since *Checkpoint `json:"since,omitempty" doc:"The checkpoint that it goes back to."`
	Steps []UndoStep  `json:"steps"`
	Notes []string    `json:"notes" doc:"Sentences to show above the list."`
}

// Undo carries out a plan.
type Undo struct {
	Plan      string    `json:"plan" doc:"The id of an UndoPlan."`
	Overwrite []FileRef `json:"overwrite,omitempty" doc:"Conflicts to undo all the same; the path . stands for all."`
}

// Undone is what an undo did.
type Undone struct {
	Before string     `json:"before,omitempty" doc:"The checkpoint taken first. Undo to it to take this undo back."`
	Done   []UndoStep `json:"done"`
	Kept   []UndoStep `json:"kept" doc:"What stays, and why. The undo is incomplete unless each is optional with no refs."`
}
