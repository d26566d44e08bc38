package api

// SendEdits asks for what has changed in folders of this computer to reach their copies.
type SendEdits struct {
	Folders []string `json:"folders,omitempty" doc:"Left out, each copy of a folder of this computer's."`
}

// EditsSent is what became of one folder's edits.
type EditsSent struct {
	Folder  string     `json:"folder"`
	Changed int        `json:"changed" doc:"How many files and symlinks the copy took."`
	Bytes   int64      `json:"bytes" doc:"What travelled."`
	Kept    []KeptFile `json:"kept" doc:"What stays in the copy as the agent has it."`
	Branch  string     `json:"branch,omitempty" doc:"The branch that has moved on in the copy, as computer/BRANCH, if one has."`
	Commits int        `json:"commits,omitempty" doc:"How many of its commits were new there."`
}

// KeptFile is a path of a copy that an edit did not reach.
type KeptFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason" doc:"As a sentence."`
}

// Transfer is the progress of files on their way to a remote, or back.
type Transfer struct {
	Folder string `json:"folder"`
	Bytes  int64  `json:"bytes"`
	Total  int64  `json:"total" doc:"What the other side lacked; 0 until that is known."`
	Lost   bool   `json:"lost,omitempty" doc:"The connection broke, and Paddock is trying again."`
}

// OfferPurpose says what a server does with a tree once it has all of it.
type OfferPurpose string

// The purposes.
const (
	OfferFirst OfferPurpose = "first" // keeps it for the copy that a create or a share is about to ask for
	OfferEdits OfferPurpose = "edits" // writes to the copy what differs from the base
	OfferBase  OfferPurpose = "base"  // notes what the copy and its folder agree on
)

// Parcel is offered by the device that has a folder, again and again until nothing is wanted.
type Parcel struct {
	Purpose OfferPurpose  `json:"purpose" enum:"first,edits,base"`
	Tree    string        `json:"tree" doc:"The hash of a checkpoint's tree."`
	History bool          `json:"history,omitempty" doc:"For first: the repository at the top is in it."`
	NotSent []Unprotected `json:"notSent,omitempty" maxItems:"1000" doc:"For first."`
	Notes   []string      `json:"notes,omitempty" maxItems:"20" doc:"For first."`
	Git     *GitSettings  `json:"git,omitempty" doc:"For first: the device's settings for the folder."`
	Known   []string      `json:"known,omitempty" doc:"For base: the commits that the device has."`
}

// Wanted answers the offer of a Parcel.
type Wanted struct {
	Objects []byte     `json:"objects,omitempty" doc:"The hashes of what to send next, 32 bytes each."`
	All     bool       `json:"all,omitempty" doc:"The server has nothing of it."`
	Kept    []KeptFile `json:"kept,omitempty" doc:"For edits, once nothing is wanted."`
}

// Survey is a copy on a server as it is now.
type Survey struct {
	Tree    string            `json:"tree"`
	Tips    map[string]string `json:"tips,omitempty" doc:"The commit of each branch."`
	Problem string            `json:"problem,omitempty" doc:"Why its branches cannot be read."`
	Agreed  string            `json:"agreed" doc:"A hash of the base and the known commits, as the server has them."`
}

// GitCall runs git on a copy, in its sandbox or in one like it.
type GitCall struct {
	Args  []string `json:"args" minItems:"1" maxItems:"50"`
	Input []byte   `json:"input,omitempty"`
	// The device could run the same with exec.
	Shell   bool `json:"shell,omitempty" doc:"The arguments are for sh."`
	Outside bool `json:"outside,omitempty" doc:"It needs the sandbox's own files too, such as a worktree outside the copy."`
	Write   bool `json:"write,omitempty" doc:"It writes to the copy."`
}

// Own returns the folder without what tells of its way to a remote.
func (f Folder) Own() Folder { return Folder{Path: f.Path, Mode: f.Mode, GitOf: f.GitOf} }

// Shown returns a stored folder with the mode that holds inside the sandbox.
func (f Folder) Shown() Folder {
	if f.ReadOnly {
		f.Mode = ReadOnly
	}
	return f
}

// CodeNotSent answers a device that asks for a folder which it has yet to upload. All else about its request is in order.
const CodeNotSent Code = "not_sent"
