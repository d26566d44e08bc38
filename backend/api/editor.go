package api

// EditorRisk is what a person is told before an editor first opens a sandbox.
const EditorRisk = "An editor trusts the machine that it connects to. While it is connected, " +
	"a program in the sandbox may be able to use it to run commands on this computer."

// Editor is one that can open a folder over SSH.
type Editor struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// Editors says what this computer can open a sandbox in.
type Editors struct {
	Installed []Editor `json:"installed" doc:"The first is the default."`
	SSHConfig string   `json:"sshConfig" doc:"The path of the user's SSH config."`
	Include   string   `json:"include" doc:"The line that it needs at its top."`
	Included  bool     `json:"included"`
	Risk      string   `json:"risk" doc:"What to tell the person before the line is added."`
}

// OpenEditor asks for a sandbox to be opened in an editor on this computer.
type OpenEditor struct {
	Sandbox    string `json:"sandbox"`
	Location   string `json:"location,omitempty" doc:"Defaults to local."`
	Editor     string `json:"editor,omitempty" doc:"Defaults to the first that is installed."`
	AddInclude bool   `json:"addInclude,omitempty" doc:"The person agrees to the line in their SSH config, should it be missing."`
}

// OpenedEditor says what was opened.
type OpenedEditor struct {
	Editor Editor `json:"editor"`
	Host   string `json:"host"`
	Folder string `json:"folder"`
}
