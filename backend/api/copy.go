package api

// PendingChange is a change in a private copy that has not been brought home.
type PendingChange struct {
	Change
	Hash     string `json:"hash" doc:"Names the content as it is listed. Apply brings home exactly that."`
	Conflict bool   `json:"conflict,omitempty" doc:"The computer's file has changed too, so apply keeps both."`
	Refusal  string `json:"refusal,omitempty" doc:"Why it cannot be applied, as a sentence."`
}

// Commit is a commit that the agent made in a copy.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// PendingCommits are the commits of one copy that have not been brought home.
type PendingCommits struct {
	Folder  string   `json:"folder"`
	Branch  string   `json:"branch" doc:"The branch that they come home as."`
	Commits []Commit `json:"commits" doc:"Newest first."`
}

// Pending is the work that waits in a sandbox's copies.
type Pending struct {
	Changes []PendingChange  `json:"changes"`
	Commits []PendingCommits `json:"commits"`
}

// Reviewed names a pending change as the person saw it.
type Reviewed struct {
	Folder string `json:"folder"`
	Path   string `json:"path"`
	Hash   string `json:"hash"`
}

// Apply brings work home from a sandbox's copies.
type Apply struct {
	Files   []Reviewed `json:"files,omitempty"`
	Commits []string   `json:"commits,omitempty" doc:"The folders whose commits come home as a branch."`
}

// AppliedFile is what became of one file of an Apply.
type AppliedFile struct {
	Folder  string `json:"folder"`
	Path    string `json:"path"`
	SavedAs string `json:"savedAs,omitempty" doc:"Where the agent's version lies, when both were kept."`
	Refusal string `json:"refusal,omitempty" doc:"Why it was not applied, as a sentence."`
}

// Applied is what an Apply did.
type Applied struct {
	Files    []AppliedFile    `json:"files"`
	Branches []PendingCommits `json:"branches"`
}
