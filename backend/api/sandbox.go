package api

import "time"

// SandboxState is where a sandbox is in its life.
type SandboxState string

// The states of a sandbox.
const (
	Preparing   SandboxState = "preparing"
	Running     SandboxState = "running"
	Paused      SandboxState = "paused"
	Stopped     SandboxState = "stopped"
	Unreachable SandboxState = "unreachable"
	Failed      SandboxState = "failed"
)

// Isolation is what stands between a sandbox and the computer.
type Isolation string

// The kinds of isolation. Host isolates nothing.
const (
	Container Isolation = "container"
	Host      Isolation = "host"
)

// ShareMode is what a sandbox may do to a shared folder.
type ShareMode string

// The modes of a shared folder.
const (
	Live     ShareMode = "rw"
	ReadOnly ShareMode = "ro"
	Copy     ShareMode = "copy"
)

// Folder is a folder of the computer that a sandbox sees.
type Folder struct {
	Path   string    `json:"path" doc:"Absolute path on the computer."`
	Mode   ShareMode `json:"mode" enum:"rw,ro,copy"`
	GitOf  string    `json:"gitOf,omitempty" doc:"Set in replies, on a main repository's .git: the linked worktree that it is shared for."`
	OrCopy bool      `json:"orCopy,omitempty" doc:"In requests: make it a copy if its disk ignores case and there is something to keep out."`

	OnServer bool   `json:"onServer,omitempty" doc:"To a remote: the path is the server's own. Others are sent as copies."`
	Sent     string `json:"sent,omitempty" doc:"Set on a remote: the id of the copy. The path is then the sending device's."`
	From     string `json:"from,omitempty" doc:"Set with sent: that device's name."`
	ReadOnly bool   `json:"readOnly,omitempty" doc:"Set with sent, on a copy that the sandbox cannot change."`
}

// Held says whether a cap really binds.
type Held string

// How a cap is held.
const (
	Enforced Held = "enforced"
	Watched  Held = "watched"
	NotHeld  Held = "no"
)

// Limit is one cap and whether it binds.
type Limit struct {
	Value  float64 `json:"value" doc:"Cores, bytes or processes; 0 when there is no cap."`
	Held   Held    `json:"held" enum:"enforced,watched,no"`
	Reason string  `json:"reason" doc:"Why the cap is not enforced."`
}

// Limits are the caps of a sandbox.
type Limits struct {
	CPUs   Limit `json:"cpus"`
	Memory Limit `json:"memory"`
	Disk   Limit `json:"disk"`
	Pids   Limit `json:"pids"`
}

// Usage is what a sandbox consumes right now.
type Usage struct {
	CPUs        float64  `json:"cpus" doc:"Cores kept busy since the last sample."`
	Memory      int64    `json:"memory" doc:"Bytes, without cache that the kernel can drop."`
	Pids        int64    `json:"pids,omitempty" doc:"Processes and threads, where they are capped."`
	MemoryKills int64    `json:"memoryKills,omitempty" doc:"How many programs have run out of memory since it started."`
	History     []Sample `json:"history,omitempty" doc:"One a second, up to a minute's, the newest last."`
}

// Sandbox is a sandbox as clients see it.
type Sandbox struct {
	Name      string       `json:"name"`
	Location  string       `json:"location"`
	State     SandboxState `json:"state" enum:"preparing,running,paused,stopped,unreachable,failed"`
	Reason    string       `json:"reason,omitempty" doc:"Why it is paused, unreachable or failed, and the next step; or what a start awaits."`
	Isolation Isolation    `json:"isolation" enum:"container,host"`
	Engine    Engine       `json:"engine,omitempty" enum:"podman,docker,machine,kubernetes" doc:"That of its container."`
	Kernel    Kernel       `json:"kernel,omitempty" enum:"shared,separate" doc:"Whether it shares its computer's, if that is known."`
	Agent     string       `json:"agent"`
	BuiltIn   bool         `json:"builtIn,omitempty" doc:"It was made for the built-in agent, which works in any sandbox."`
	Image     string       `json:"image,omitempty"`
	Project   string       `json:"project"`
	Workdir   string       `json:"workdir"`
	Folders   []Folder     `json:"folders"`
	Hide      []string     `json:"hide" doc:"Globs of the files that it cannot read."`
	Show      []string     `json:"show,omitempty" doc:"Globs and full paths of the files with keys that are let in."`
	ShareDeps bool         `json:"shareDeps" doc:"Whether node_modules and .venv are shared, rather than private."`
	Covers    Covers       `json:"covers"`
	Limits    Limits       `json:"limits"`
	Approval  ApprovalMode `json:"approval" enum:"allow-always,allowlist,approval-always"`
	Net       NetMode      `json:"net" enum:"none,ask,open"`
	SSHAgent  bool         `json:"sshAgent" doc:"Whether it may use the keys of the computer's SSH agent."`
	Ports     []Port       `json:"ports"`
	History   History      `json:"history"`
	DiskUsed  *int64       `json:"diskUsed,omitempty" doc:"Bytes that count against the disk cap, while its container runs or is paused."`
	PausedBy  string       `json:"pausedBy,omitempty" enum:"cap,full,unprotected" doc:"Its disk cap, a full disk, or history.unprotected."`
	Usage     *Usage       `json:"usage,omitempty" doc:"Present while a client watches with usage=true."`
	CreatedAt time.Time    `json:"createdAt"`

	Containers *InnerEngine  `json:"containers,omitempty" doc:"Present if it has a Docker of its own."`
	Setup      *ProjectSetup `json:"setup,omitempty" doc:"Present if it has a set-up command."`

	Browser *Browser `json:"browser,omitempty" doc:"Present if its agents have a browser."`

	Toolchains []Toolchain `json:"toolchains,omitempty" doc:"Those that its first folder called for when it got its image."`

	Task *Task `json:"task,omitempty" doc:"Present if it is a task."`

	ProjectFile string `json:"projectFile,omitempty" doc:"The digest of the paddock.toml that it follows."`

	NetProblem string `json:"netProblem,omitempty" doc:"Why, until its next start, only programs that use HTTPS_PROXY reach any host."`

	Moved []MovedFolder `json:"moved,omitempty" doc:"Folders that have moved. Nothing runs until they have new paths, or a start."`

	Workspace bool `json:"workspace,omitempty" doc:"Its first folder is one that Paddock made, since it was given none."`

	Unprotected bool `json:"unprotected,omitempty" doc:"It goes on without asking when a checkpoint cannot be stored."`

	Prompt      string       `json:"prompt,omitempty" doc:"The start of the first prompt that Paddock was given for its agent."`
	Unattended  bool         `json:"unattended,omitempty" doc:"What would raise a card is denied at once."`
	AgentStatus *AgentStatus `json:"agentStatus,omitempty" doc:"Present once an agent has had a turn, or a prompt waits for it."`
	Lifetime
}

// CreateSandbox asks for a new sandbox. What is left out takes its default.
type CreateSandbox struct {
	Name      string            `json:"name"`
	Agent     string            `json:"agent,omitempty" doc:"Defaults to shell."`
	BuiltIn   bool              `json:"builtIn,omitempty" doc:"Show the built-in agent first. It needs no other agent."`
	Isolation Isolation         `json:"isolation,omitempty" enum:"container,host"`
	Endpoint  string            `json:"endpoint,omitempty" doc:"podman, docker, Podman's address, or docker+ and Docker's address."`
	Image     string            `json:"image,omitempty" doc:"Used as it is, and pulled only if missing."`
	Project   string            `json:"project,omitempty"`
	Folders   []Folder          `json:"folders,omitempty"`
	Hide      []string          `json:"hide,omitempty" doc:"Globs of files to hide. One with no slash matches at any depth."`
	Show      []string          `json:"show,omitempty" doc:"Globs or full paths of files with keys to let in."`
	ShareDeps bool              `json:"shareDeps,omitempty" doc:"Share node_modules and .venv, rather than keep them private."`
	CPUs      float64           `json:"cpus,omitempty"`
	Memory    int64             `json:"memory,omitempty"`
	Pids      int64             `json:"pids,omitempty"`
	Disk      int64             `json:"disk,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Setup     string            `json:"setup,omitempty" doc:"Runs once, in the first folder. The call does not wait for it."`
	Browser   bool              `json:"browser,omitempty" doc:"Add a headless Chromium and the Playwright MCP server."`
	Approval  ApprovalMode      `json:"approval,omitempty" enum:"allow-always,allowlist,approval-always"`
	Allow     []string          `json:"allow,omitempty"`
	Deny      []string          `json:"deny,omitempty"`
	Net       NetMode           `json:"net,omitempty" enum:"none,ask,open" doc:"Defaults to ask."`
	SSHAgent  bool              `json:"sshAgent,omitempty"`

	Containers  bool `json:"containers,omitempty" doc:"Give it a Docker of its own. That weakens its isolation."`
	Unprotected bool `json:"unprotected,omitempty" doc:"Go on without asking when a checkpoint cannot be stored."`

	Prompt     string `json:"prompt,omitempty" doc:"The agent starts on it once the set-up is done. The call does not wait for that."`
	Unattended bool   `json:"unattended,omitempty" doc:"Deny at once what would raise a card."`
	ChangeLifetime

	Task *NewTask `json:"task,omitempty" doc:"Make it a task. With an empty name, it is named from the prompt."`

	Devcontainer *DevcontainerChoice `json:"devcontainer,omitempty" doc:"Gives the image, the set-up and variables, where those are left out."`
	NoToolchains bool                `json:"noToolchains,omitempty" doc:"Install none of the toolchains that the first folder calls for."`

	FromFolder *ProjectChoice `json:"fromFolder,omitempty" doc:"Fills in what is left out. By default, the first folder's remembered choice."`
}

// ChangeSandbox alters a sandbox, in whole or not at all. What is left out stays as it is.
type ChangeSandbox struct {
	ChangeCaps
	Approval ApprovalMode      `json:"approval,omitempty" enum:"allow-always,allowlist,approval-always"`
	Allow    []string          `json:"allow,omitempty" doc:"Patterns to add."`
	Deny     []string          `json:"deny,omitempty" doc:"Patterns to add."`
	Net      NetMode           `json:"net,omitempty" enum:"none,ask,open"`
	SSHAgent *bool             `json:"sshAgent,omitempty"`
	Env      map[string]string `json:"env,omitempty" doc:"Variables to set, for processes that start from now on."`
	Setup    *string           `json:"setup,omitempty" doc:"Another set-up command, which runs now or at the next start. Empty removes it."`
	Browser  *bool             `json:"browser,omitempty" doc:"In a running sandbox, the call returns once it is installed."`
	ChangeLifetime

	Shares      *ChangeShares `json:"shares,omitempty" doc:"Its own confirmed does not count here."`
	Image       *string       `json:"image,omitempty" doc:"Another image. Empty is the newest one prepared for its agent."`
	Containers  *bool         `json:"containers,omitempty" doc:"Switching them on again retries an engine that failed."`
	Unprotected *bool         `json:"unprotected,omitempty" doc:"Go on without asking when a checkpoint cannot be stored."`
	Unattended  *bool         `json:"unattended,omitempty" doc:"Deny at once what would raise a card, and the cards that wait."`
	Confirmed   bool          `json:"confirmed,omitempty" doc:"The person has agreed to what the error unconfirmed warned of."`

	FromFolder *ProjectChoice `json:"fromFolder,omitempty" doc:"A paddock.toml to follow. What has changed in it fills in what is left out."`
}

// Command starts a process as the person, with no approval.
type Command struct {
	Argv  []string `json:"argv"`
	Agent bool     `json:"agent,omitempty" doc:"Run the sandbox's agent, with argv as further arguments."`
	Stdin bool     `json:"stdin,omitempty" doc:"Input follows; without it the process reads end-of-file."`
	TTY   *Size    `json:"tty,omitempty"`
}

// Size is a terminal's size in cells.
type Size struct {
	Cols uint16 `json:"cols"`
	Rows uint16 `json:"rows"`
}

// The terminals that every sandbox has.
const (
	AgentTerminal = "agent"
	ShellTerminal = "shell"
)

// Attach joins a terminal, and starts it if it has never run.
type Attach struct {
	Size    Size     `json:"size"`
	Args    []string `json:"args,omitempty" doc:"Start the program anew, with these further arguments. It is refused while that runs."`
	Restart bool     `json:"restart,omitempty" doc:"Start it again if its program has ended."`
	Paced   bool     `json:"paced,omitempty" doc:"The client reports on channel 8 what it has drawn, and gets about 256 KB beyond that."`
}
