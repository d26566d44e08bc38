package api

import "time"

// SetupState is how far a project's set-up has come.
type SetupState string

// The states of a project's set-up.
const (
	SetupWaiting SetupState = "waiting"
	SetupRunning SetupState = "running"
	SetupDone    SetupState = "done"
	SetupFailed  SetupState = "failed"
)

// ProjectSetup is the command that readies a sandbox for its project, and its latest run.
type ProjectSetup struct {
	Command    string     `json:"command"`
	Run        string     `json:"run" doc:"An id that is new for each try."`
	State      SetupState `json:"state" enum:"waiting,running,done,failed" doc:"It waits until the sandbox runs."`
	Reason     string     `json:"reason,omitempty" doc:"Why it failed."`
	ExitCode   *int       `json:"exitCode,omitempty" doc:"Present if the command ended by itself."`
	HoldsAgent bool       `json:"holdsAgent" doc:"No agent starts until the set-up is done or skipped."`
	Skipped    bool       `json:"skipped,omitempty" doc:"The person chose to go on without this run."`
	LogBytes   int64      `json:"logBytes" doc:"Grows with its output."`
	StartedAt  time.Time  `json:"startedAt,omitzero"`
	EndedAt    time.Time  `json:"endedAt,omitzero"`

	Reused *ReusedSetup `json:"reused,omitempty" doc:"Present if the command is not run, and an earlier task's result is copied."`
	Note   string       `json:"note,omitempty" doc:"Which task it waits for, or whether its result is kept for later tasks."`
}

// ReusedSetup is the result of another task's set-up.
type ReusedSetup struct {
	ID     string    `json:"id"`
	Task   string    `json:"task" doc:"The one that ran the command. It may be gone."`
	MadeAt time.Time `json:"madeAt"`
}

// Pending is true until the run has ended. It is false where there is no set-up.
func (s *ProjectSetup) Pending() bool {
	return s != nil && (s.State == SetupWaiting || s.State == SetupRunning)
}

// SetupAction is what a person can do about a project's set-up.
type SetupAction string

// The actions. To skip lets the agent start, and does not end the command.
const (
	RetrySetup  SetupAction = "retry"
	CancelSetup SetupAction = "cancel"
	SkipSetup   SetupAction = "skip"
)

// SteerSetup acts on a project's set-up.
type SteerSetup struct {
	Action SetupAction `json:"action" enum:"retry,cancel,skip" doc:"skip lets the agent start, and does not end the command."`
}

// SetupLog is a stretch of a set-up's output, without colours and redrawn lines.
type SetupLog struct {
	Run     string `json:"run"`
	Log     string `json:"log" doc:"Whole lines."`
	Partial string `json:"partial,omitempty" doc:"The line that is still being written."`
	Next    int64  `json:"next" doc:"Where to go on from."`
	Cut     bool   `json:"cut,omitempty" doc:"Output before this stretch is no longer kept."`
}

// SetupSuggestions are what a folder's files hint at. Nothing comes of them until the person picks one.
type SetupSuggestions struct {
	Commands   []SuggestedCommand `json:"commands"`
	Images     []SuggestedImage   `json:"images"`
	PassedOver []PassedOver       `json:"passedOver"`

	Toolchains    []Toolchain    `json:"toolchains,omitempty" doc:"A container on Paddock's image gets these without being asked."`
	Devcontainers []Devcontainer `json:"devcontainers,omitempty"`
}

// SuggestedCommand is a set-up command that suits a file.
type SuggestedCommand struct {
	File    string `json:"file"`
	Command string `json:"command"`
	GetTool string `json:"getTool,omitempty" doc:"Always empty: the tool comes with the project's toolchains."`
}

// SuggestedImage is the image that a devcontainer.json names.
type SuggestedImage struct {
	File  string `json:"file"`
	Image string `json:"image" doc:"With its registry spelled out."`
}

// PassedOver is a file, or a part of one, that could not be used.
type PassedOver struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}
