package api

// CheckStatus is the result of a set-up check. Only a failure stops set-up.
type CheckStatus string

// The results of a check.
const (
	OK   CheckStatus = "ok"
	Warn CheckStatus = "warn"
	Fail CheckStatus = "fail"
)

// Check is one set-up check. The first six ids always come, and the others when they have something to say.
type Check struct {
	ID     string      `json:"id" enum:"engine,disk,memory,cpu,limits,image,folders,subids,runtime,storage,selinux,wsl,qemu,machine,database"`
	Title  string      `json:"title"`
	Status CheckStatus `json:"status" enum:"ok,warn,fail"`
	Detail string      `json:"detail"`
	Fix    string      `json:"fix"`
	Remedy *Remedy     `json:"remedy,omitempty" doc:"How Paddock can apply the fix."`
}

// Machine is what a new sandbox can be given.
type Machine struct {
	CPUs          int     `json:"cpus"`
	Memory        int64   `json:"memory"`
	MinMemory     int64   `json:"minMemory"`
	DefaultCPUs   float64 `json:"defaultCpus"`
	DefaultMemory int64   `json:"defaultMemory"`
	Disk          int64   `json:"disk" doc:"Bytes free where the engine keeps containers; 0 if that is not known."`
	DefaultDisk   int64   `json:"defaultDisk"`
	Uncapped      string  `json:"uncapped,omitempty" doc:"Why a CPU or memory cap will not be enforced, if that is known."`
}

// ImageSource is where the base image comes from.
type ImageSource string

// The sources of a base image.
const (
	FromRegistry ImageSource = "registry"
	FromFile     ImageSource = "file"
	FromDebian   ImageSource = "debian"
)

// SetUpImage asks for a base image, prepared for an agent.
type SetUpImage struct {
	Source   ImageSource `json:"source,omitempty" enum:"registry,file,debian" doc:"Defaults to registry, which pulls only a missing image."`
	Ref      string      `json:"ref,omitempty" doc:"For registry: the image; by default the base in the settings."`
	File     string      `json:"file,omitempty" doc:"For file: a saved image or a root file system, as a tar archive."`
	Agent    string      `json:"agent,omitempty" doc:"Defaults to claude."`
	Endpoint string      `json:"endpoint,omitempty"`
}

// JobState is where a job, or one of its steps, stands.
type JobState string

// The states of jobs and steps. Only a step can be waiting.
const (
	JobWaiting   JobState = "waiting"
	JobRunning   JobState = "running"
	JobDone      JobState = "done"
	JobFailed    JobState = "failed"
	JobCancelled JobState = "cancelled"
)

// Step is one stage of a Job.
type Step struct {
	Title string   `json:"title"`
	State JobState `json:"state" enum:"waiting,running,done,failed,cancelled"`
}

// Layer is the download of one layer of an image.
type Layer struct {
	ID       string `json:"id"`
	Bytes    int64  `json:"bytes"`
	Total    int64  `json:"total" doc:"0 until the engine tells."`
	Complete bool   `json:"complete"`
}

// Download is the progress of a pull.
type Download struct {
	Ref            string  `json:"ref"`
	Bytes          int64   `json:"bytes"`
	Total          int64   `json:"total"`
	BytesPerSecond int64   `json:"bytesPerSecond"`
	SecondsLeft    int64   `json:"secondsLeft" doc:"0 while unknown."`
	Layers         []Layer `json:"layers"`
	Silent         bool    `json:"silent,omitempty" doc:"The registry has not answered yet; the engine is still trying."`
}

// Job is the download or preparation of an image, or a Remedy at work.
type Job struct {
	ID       string    `json:"id"`
	Location string    `json:"location,omitempty"`
	Sandbox  string    `json:"sandbox,omitempty" doc:"The sandbox that waits for it; empty for set-up."`
	Agent    string    `json:"agent,omitempty" doc:"The agent that it installs, unless it is set-up."`
	State    JobState  `json:"state" enum:"running,done,failed,cancelled"`
	Steps    []Step    `json:"steps"`
	Download *Download `json:"download,omitempty"`
	Transfer *Transfer `json:"transfer,omitempty"`
	Log      string    `json:"log" doc:"The end of the log."`
	LogBytes int64     `json:"logBytes" doc:"The size of the whole log."`
	Error    *Error    `json:"error,omitempty"`
}

// Agent is a terminal agent that Paddock can run.
type Agent struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	KeyName string   `json:"keyName,omitempty" doc:"What its key is called; empty if it needs none."`
	HasKey  bool     `json:"hasKey" doc:"Every sandbox gets a key or a subscription token for it."`
	KeyEnvs []string `json:"keyEnvs,omitempty" doc:"The variables that it takes one from, the preferred one first."`
	BaseURL string   `json:"baseUrl,omitempty"`

	Login        string    `json:"login,omitempty" doc:"How to log in with a subscription."`
	KeyFirst     bool      `json:"keyFirst,omitempty" doc:"Few people can use its login, so a key is offered first."`
	KeepsLogin   bool      `json:"keepsLogin,omitempty" doc:"Where it is logged in, it does not use a stored key."`
	Installable  bool      `json:"installable,omitempty" doc:"It has steps that install it."`
	TokenCommand string    `json:"tokenCommand,omitempty" doc:"Prints a subscription token, which serves in place of a key."`
	Gate         AgentGate `json:"gate,omitempty" enum:"pinned,switchable,none" doc:"Whether a hook checks its commands, and can be off."`
}

// AgentKey gives an agent its way to a model.
type AgentKey struct {
	Key     string `json:"key,omitempty" doc:"An API key or a subscription token. Empty keeps the stored one for the same host."`
	BaseURL string `json:"baseUrl,omitempty" doc:"Empty for the provider's own."`
}

// Settings are the person's choices that hold for the whole app.
type Settings struct {
	SetUp       bool         `json:"setUp" doc:"The first-run wizard is finished."`
	BaseImage   string       `json:"baseImage"`
	Approval    ApprovalMode `json:"approval" enum:"allow-always,allowlist,approval-always" doc:"The mode of new containers."`
	CleanOnQuit QuitCleaning `json:"cleanOnQuit" enum:"nothing,sandboxes,everything" doc:"What Quit removes."`
}

// ChangeSettings alters the Settings. What is left out stays as it is.
type ChangeSettings struct {
	SetUp        bool         `json:"setUp,omitempty"`
	Approval     ApprovalMode `json:"approval,omitempty" enum:"allow-always,allowlist,approval-always"`
	StarterRules bool         `json:"starterRules,omitempty" doc:"Add global rules that allow everyday commands."`
	CleanOnQuit  QuitCleaning `json:"cleanOnQuit,omitempty" enum:"nothing,sandboxes,everything"`
}
