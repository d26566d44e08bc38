package api

// Service describes the running service.
type Service struct {
	Version       string   `json:"version"`
	PID           int      `json:"pid"`
	OS            string   `json:"os"`
	Program       string   `json:"program" doc:"The path of the paddock program."`
	PaddockHome   string   `json:"paddockHome,omitempty" doc:"PADDOCK_HOME, if it is set."`
	UserHome      string   `json:"userHome"`
	HostIsolation bool     `json:"hostIsolation" doc:"Whether this system can run a sandbox with no container."`
	Cluster       bool     `json:"cluster,omitempty" doc:"Whether it runs in a Kubernetes cluster, which is then its only engine."`
	Recovery      *Error   `json:"recovery,omitempty" doc:"Tells of a damaged database that was rebuilt, until it is dismissed."`
	Listen        string   `json:"listen,omitempty" doc:"The address at which it takes paired devices, if it does."`
	Watchers      []string `json:"watchers" doc:"The kinds of client that follow the event stream."`
}

// WebDoor is how a web page reaches the API.
type WebDoor struct {
	URL   string `json:"url"`
	Token string `json:"token" doc:"A bearer token, new at each start of the service."`
}

// Ticket stands in for the token where others could read it, such as on a
// browser's command line. It can be redeemed once, within a minute.
type Ticket struct {
	Ticket string `json:"ticket"`
}

// State is all that a client needs to draw itself.
type State struct {
	Service   Service    `json:"service"`
	Settings  Settings   `json:"settings"`
	Agents    []Agent    `json:"agents"`
	Sandboxes []Sandbox  `json:"sandboxes"`
	Approvals []Approval `json:"approvals"`
	Jobs      []Job      `json:"jobs"`
	// Remedy is the latest fix of a set-up check.
	Remedy    *Job      `json:"remedy,omitempty"`
	Keys      Keys      `json:"keys"`
	Revisions Revisions `json:"revisions"`
	Remotes   []Remote  `json:"remotes,omitempty" doc:"Their sandboxes, approvals and jobs are in the lists above, each with its location."`
	Devices   []Device  `json:"devices,omitempty"`
}

// Revisions grow when a list that is too long for the State has changed.
type Revisions struct {
	Activity   int64 `json:"activity"`
	Rules      int64 `json:"rules"`
	HostRules  int64 `json:"hostRules"`
	Traffic    int64 `json:"traffic"`
	MCPServers int64 `json:"mcpServers"`
}

// EventType says what an Event carries. Clients pass over types they do not know.
type EventType string

// The types of event. After EventQuit a client must not start the service again.
const (
	EventState EventType = "state"
	EventQuit  EventType = "quit"
)

// Event is one message of the event stream. The first is always the state.
type Event struct {
	Type  EventType   `json:"type" enum:"state,quit"`
	State *State      `json:"state,omitempty"`
	Quit  *QuitResult `json:"quit,omitempty"`
}

// QuitResult is what a quit has done to the sandboxes of the service's own machine.
type QuitResult struct {
	Removed []string `json:"removed,omitempty" doc:"The sandboxes that were removed with their homes."`
	Kept    []string `json:"kept,omitempty"`
	Problem *Error   `json:"problem,omitempty" doc:"Why something was not stopped or not removed."`
}
