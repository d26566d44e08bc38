package api

import (
	"slices"
	"time"
)

// ApprovalMode says which of an agent's commands need a person's yes.
type ApprovalMode string

// The approval modes. Deny rules win in all of them.
const (
	AllowAlways    ApprovalMode = "allow-always"
	Allowlist      ApprovalMode = "allowlist"
	ApprovalAlways ApprovalMode = "approval-always"
)

// StricterThan reports whether the mode asks more than another. An unknown one counts as asking nothing.
func (m ApprovalMode) StricterThan(other ApprovalMode) bool {
	order := []ApprovalMode{AllowAlways, Allowlist, ApprovalAlways}
	return slices.Index(order, m) > slices.Index(order, other)
}

// Verdict is what the rules, or a person, say about a request.
type Verdict string

// The verdicts.
const (
	Allow Verdict = "allow"
	Ask   Verdict = "ask"
	Deny  Verdict = "deny"
)

// Rule allows or denies commands.
type Rule struct {
	ID      int64   `json:"id,omitempty"`
	Sandbox string  `json:"sandbox,omitempty" doc:"Empty for a global rule. A global allow rule holds in containers only."`
	Effect  Verdict `json:"effect" enum:"allow,deny"`
	Pattern string  `json:"pattern" doc:"Matched against each simple command: * is any text, all else is literal."`
	Exact   bool    `json:"exact,omitempty" doc:"The pattern is one whole command line, to the letter, with no wildcard."`
	Problem *Error  `json:"problem,omitempty" doc:"In a list: why this rule would be refused today, and the form that works."`
}

// RulesFrom makes the rules of a sandbox, or global ones, from lists of patterns.
func RulesFrom(sandbox string, allow, deny []string) []Rule {
	var rules []Rule
	for _, pattern := range allow {
		rules = append(rules, Rule{Sandbox: sandbox, Effect: Allow, Pattern: pattern})
	}
	for _, pattern := range deny {
		rules = append(rules, Rule{Sandbox: sandbox, Effect: Deny, Pattern: pattern})
	}
	return rules
}

// Part is a stretch of a command line. The parts, joined, are the line.
type Part struct {
	Text   string `json:"text"`
	Marked bool   `json:"marked,omitempty" doc:"No rule matches this stretch, or a deny rule matches it."`
}

// Offer is one rule that an answer of "always" would add.
type Offer struct {
	Choices []Rule `json:"choices" doc:"From the narrowest to the widest; any one of them will do."`
}

// Decision is what the rules make of one command line.
type Decision struct {
	Verdict Verdict `json:"verdict" enum:"allow,ask,deny"`
	Reason  string  `json:"reason"`
	Rules   []Rule  `json:"rules,omitempty" doc:"The rules that allowed or denied it."`
	Parts   []Part  `json:"parts,omitempty"`
	Offers  []Offer `json:"offers,omitempty" doc:"One choice from each would, together, allow it."`
}

// TryCommand asks what the rules would say about a command, without running it.
type TryCommand struct {
	Sandbox string `json:"sandbox,omitempty" doc:"Empty to try the global rules alone, as allowlist mode would."`
	Command string `json:"command"`
}

// RequestKind is what an approval or an activity entry is about.
type RequestKind string

// The kinds of request.
const (
	KindCommand RequestKind = "command"
	KindFile    RequestKind = "file"
	KindNetwork RequestKind = "network"
	KindURL     RequestKind = "url"
	// KindTool is the built-in agent's call of an MCP server, which is only logged.
	KindTool RequestKind = "tool"
)

// Approval is a request that waits for a person.
type Approval struct {
	ID        string            `json:"id"`
	Sandbox   string            `json:"sandbox"`
	Location  string            `json:"location"`
	Kind      RequestKind       `json:"kind" enum:"command,file,network,url"`
	Subject   string            `json:"subject" doc:"The exact command line, path or address; for network, each HOST:PORT."`
	Reason    string            `json:"reason" doc:"Why it is asked."`
	Requester string            `json:"requester" doc:"Who asks, such as Claude Code."`
	Action    string            `json:"action" doc:"What it wants, such as: run a command."`
	Cwd       string            `json:"cwd,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Hosts     []string          `json:"hosts,omitempty" doc:"For network: each HOST:PORT that waits."`
	Detail    string            `json:"detail,omitempty" doc:"More that the person should read first, such as a file's text."`
	Diff      []Hunk            `json:"diff,omitempty" doc:"If detail is a changed text: how it differs from the person's own."`
	Accept    string            `json:"accept,omitempty" doc:"What to call the answer allow, such as Allow the change."`
	Refuse    string            `json:"refuse,omitempty" doc:"What to call the answer deny."`
	Parts     []Part            `json:"parts,omitempty"`
	Offers    []Offer           `json:"offers,omitempty" doc:"Empty when an answer of always is not possible."`
	Call      *CallRef          `json:"call,omitempty" doc:"The built-in agent's call that waits on it."`
	CreatedAt time.Time         `json:"createdAt"`
}

// CallRef names one call of the built-in agent.
type CallRef struct {
	Conversation string `json:"conversation"`
	Seq          int    `json:"seq"`
}

// Answer allows or denies an Approval.
type Answer struct {
	Verdict   Verdict  `json:"verdict" enum:"allow,deny"`
	Always    bool     `json:"always,omitempty" doc:"Also add rules that allow this command, or allow or deny these hosts, from now on."`
	Hosts     []string `json:"hosts,omitempty" doc:"For network: the hosts that the answer is for; the others wait on. By default all."`
	Elsewhere bool     `json:"elsewhere,omitempty" doc:"For url: the page opens on another computer, so this one opens no port for it."`
	Rules     []Rule   `json:"rules,omitempty" doc:"The rules for always; by default the narrowest on offer."`
	Reason    string   `json:"reason,omitempty" doc:"Told to the agent with a denial."`
}

// Answered reports what an Answer changed.
type Answered struct {
	Added []Rule     `json:"added"`
	Hosts []HostRule `json:"hosts,omitempty"`
	Open  string     `json:"open,omitempty" doc:"For url: the address that the client is to open in the browser."`
}

// Outcome is how a request ended.
type Outcome string

// The outcomes. A withdrawn request lost its caller before it had an answer.
const (
	Allowed   Outcome = "allowed"
	Denied    Outcome = "denied"
	Withdrawn Outcome = "withdrawn"
)

// Activity is one entry of the log of requests and decisions.
type Activity struct {
	ID          int64       `json:"id"`
	Time        time.Time   `json:"time"`
	Sandbox     string      `json:"sandbox"`
	Kind        RequestKind `json:"kind" enum:"command,file,network,url,tool"`
	Subject     string      `json:"subject"`
	Cwd         string      `json:"cwd,omitempty"`
	Requester   string      `json:"requester"`
	Outcome     Outcome     `json:"outcome" enum:"allowed,denied,withdrawn"`
	DecidedBy   string      `json:"decidedBy" doc:"The person and where they answered, a rule, or the mode."`
	Reason      string      `json:"reason,omitempty"`
	Running     bool        `json:"running,omitempty"`
	Interrupted bool        `json:"interrupted,omitempty" doc:"The command was cut short. The output says why."`
	ExitCode    *int        `json:"exitCode,omitempty" doc:"Known for commands that the exec tool ran."`
	Output      string      `json:"output,omitempty" doc:"The end of its output; grows while it runs."`
}
