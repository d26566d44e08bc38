package api

// PendingChange is a change in a private copy that is not applied yet.
type PendingChange struct {
	Change
	Hash     string `json:"hash,omitempty" doc:"Names the change as it is listed. Apply brings home exactly that."`
	Conflict bool   `json:"conflict,omitempty" doc:"The computer's file has changed too, so apply keeps both."`
	Merges   bool   `json:"merges,omitempty" doc:"The computer's file has changed in other places, so apply merges the two."`
	Refusal  string `json:"refusal,omitempty" doc:"Why it cannot be applied, as a sentence."`
	// Built means that git ignores its whole folder, as it does a build's.
	Built bool `json:"-"`
}

// Commit is a commit that the agent made in a copy.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// RefKind is what commits come home as.
type RefKind string

// The kinds of ref.
const (
	RefBranch RefKind = "branch"
	RefTag    RefKind = "tag"
	RefNotes  RefKind = "notes"
)

// PendingCommits are one line of work in a copy's git that is not applied yet:
// a branch, a stash, a tag, staged content and the like.
type PendingCommits struct {
	Folder        string   `json:"folder"`
	Repository    string   `json:"repository,omitempty" doc:"The git folder, relative to the folder, unless it is the .git at its top."`
	NewRepository bool     `json:"newRepository,omitempty" doc:"The computer has no such repository, so apply makes it."`
	Source        string   `json:"source,omitempty" doc:"What it is in the copy, such as 'the branch main' or 'staged content'."`
	Kind          RefKind  `json:"kind,omitempty" enum:"branch,tag,notes" doc:"What they come home as."`
	Branch        string   `json:"branch" doc:"The name of the new branch, tag or notes."`
	MovesOn       bool     `json:"movesOn,omitempty" doc:"The branch is not new: an earlier apply made it, and it moves on."`
	OldTip        string   `json:"oldTip,omitempty" doc:"After an apply: the ref that keeps its last tip, if history was rewritten."`
	Tip           string   `json:"tip" doc:"The id of the newest commit, or of the tag."`
	Commits       []Commit `json:"commits" doc:"The newest 1,000, newest first. A tag may have none of its own."`
	Refusal       string   `json:"refusal,omitempty" doc:"Why they cannot come home, or did not, as a sentence."`
}

// CopyFacts say how a copy differs from its folder by no doing of the agent's.
type CopyFacts struct {
	Folder  string        `json:"folder"`
	NotSent []Unprotected `json:"notSent" doc:"The first 1,000 files and folders that were left out of it."`
	Notes   []string      `json:"notes" doc:"Sentences on what it has of git's history."`
	Problem string        `json:"problem,omitempty" doc:"Why its work cannot be listed in full, and the next step."`
}

// Pending is the work that waits in a sandbox's copies.
type Pending struct {
	Changes []PendingChange  `json:"changes"`
	Commits []PendingCommits `json:"commits"`
	Copies  []CopyFacts      `json:"copies"`
}

// Reviewed names a pending change as the person saw it.
type Reviewed struct {
	Folder string `json:"folder"`
	Path   string `json:"path"`
	Hash   string `json:"hash"`
}

// ReviewedCommits names pending commits as the person saw them.
type ReviewedCommits struct {
	Folder string `json:"folder"`
	Tip    string `json:"tip"`
}

// Apply brings work home from a sandbox's copies.
type Apply struct {
	Files   []Reviewed        `json:"files,omitempty"`
	Commits []ReviewedCommits `json:"commits,omitempty"`
	Drop    []Reviewed        `json:"drop,omitempty" doc:"Changes to give up. They stay in the copy, and are pending again if they change."`

	SkipCommitted bool `json:"skipCommitted,omitempty" doc:"Write no file that a merge of the agent's branch will bring."`
}

// AppliedFile is what became of one file of an Apply.
type AppliedFile struct {
	Folder   string `json:"folder"`
	Path     string `json:"path"`
	SavedAs  string `json:"savedAs,omitempty" doc:"Where the agent's version lies, when both were kept."`
	Kept     bool   `json:"kept,omitempty" doc:"The agent deleted it, but it has changed on the computer and stays."`
	Merged   bool   `json:"merged,omitempty" doc:"It has both the person's edits and the agent's."`
	InBranch string `json:"inBranch,omitempty" doc:"It was not written, since a merge of this branch brings it."`
	Waits    bool   `json:"waits,omitempty" doc:"With inBranch: it has later edits, which stay pending until that merge."`
	Refusal  string `json:"refusal,omitempty" doc:"Why it was not applied, as a sentence."`
}

// Applied is what an Apply did.
type Applied struct {
	Before   string           `json:"before,omitempty" doc:"The checkpoint that was taken first. Undo since it to take the files back."`
	Files    []AppliedFile    `json:"files"`
	Branches []PendingCommits `json:"branches"`
	Dropped  int              `json:"dropped,omitempty" doc:"How many changes were given up."`
}
