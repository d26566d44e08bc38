package link

// Shares adds folders to a running sandbox, or takes them out. The mounter's own container has each of them mounted
// at its path inside, just as the sandbox is to have it or has had it. What is done already is passed over.
type Shares struct {
	// Attach are the folders to add. They appear with Covers in place.
	Attach []string `json:"attach,omitempty"`
	Covers []Mount  `json:"covers,omitempty"`
	// Detach are the folders to take out. Unless End lets it kill the programs that use them, those make it change nothing.
	Detach []string `json:"detach,omitempty"`
	End    bool     `json:"end,omitempty"`
}

// SharesFailure says more of why Shares has failed.
type SharesFailure struct {
	// Users name the programs that would have to end.
	Users []string `json:"users,omitempty"`
	// Changed is true if the sandbox has neither its old folders nor the new.
	Changed bool `json:"changed,omitempty"`
}
