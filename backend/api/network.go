package api

import "time"

// NetMode says what happens when a sandbox wants a host that no rule names.
type NetMode string

// The network modes. Deny rules win in all of them.
const (
	NetNone NetMode = "none"
	NetAsk  NetMode = "ask"
	NetOpen NetMode = "open"
)

// HostRuleOrigin says who made a HostRule, and so how long it lasts.
type HostRuleOrigin string

// The origins. An answer to a card lasts until the sandbox stops.
const (
	OriginPerson   HostRuleOrigin = "person"
	OriginAnswer   HostRuleOrigin = "answer"
	OriginAgent    HostRuleOrigin = "agent"
	OriginRegistry HostRuleOrigin = "registry"
	OriginProject  HostRuleOrigin = "project"
	OriginKey      HostRuleOrigin = "key"
)

// HostRule allows or denies connections.
type HostRule struct {
	Sandbox string  `json:"sandbox,omitempty" doc:"Empty for a rule that holds in every sandbox."`
	Effect  Verdict `json:"effect" enum:"allow,deny"`

	Host string `json:"host" doc:"NAME, *.NAME, * or an address, with :PORT or :*. With none, allow means 80 and 443, and deny all."`

	Local     bool           `json:"local,omitempty" doc:"For host.paddock.internal:PORT: that port also answers on localhost inside."`
	Origin    HostRuleOrigin `json:"origin,omitempty" enum:"person,answer,agent,registry,key,project" doc:"Read-only. A stop ends an answer."`
	Reason    string         `json:"reason,omitempty" doc:"Set in replies: what the person said with a denial."`
	Overruled string         `json:"overruled,omitempty" doc:"Set in replies: the host of a deny rule that wins over this allow rule."`
}

// Traffic is what a sandbox has had to do with one host and port.
type Traffic struct {
	Sandbox  string    `json:"sandbox"`
	Host     string    `json:"host"`
	Port     int       `json:"port"`
	Decision Outcome   `json:"decision" enum:"allowed,denied,withdrawn" doc:"The latest."`
	Rule     string    `json:"rule" doc:"What made the latest decision."`
	InForce  Verdict   `json:"inForce,omitempty" enum:"allow,deny,ask" doc:"What the mode and the rules say of it now."`
	Allowed  int64     `json:"allowed" doc:"Connections that were let through."`
	Denied   int64     `json:"denied"`
	Sent     int64     `json:"sent" doc:"Bytes."`
	Received int64     `json:"received" doc:"Bytes."`
	Last     time.Time `json:"last"`
}

// Port is a server that listens inside a sandbox.
type Port struct {
	Port     int    `json:"port"`
	HostPort int    `json:"hostPort" doc:"On the computer's loopback; 0 while it is not forwarded."`
	URL      string `json:"url" doc:"Empty while it is not forwarded."`
	Program  string `json:"program" doc:"As the sandbox reports it; may be empty."`
	Reason   string `json:"reason,omitempty" doc:"Why it is not forwarded, or has another number on the computer."`
}

// ChangePort starts or stops the forwarding of a port.
type ChangePort struct {
	Forward bool `json:"forward"`
}
