package api

import "time"

// LogKind says what an AgentLogEntry is.
type LogKind string

// The kinds of entry. A notice is Paddock's own, such as why a command was denied or a turn failed.
const (
	LogPrompt LogKind = "prompt"
	LogReply  LogKind = "reply"
	LogTool   LogKind = "tool"
	LogOutput LogKind = "output"
	LogNotice LogKind = "notice"
)

// MaxLogOutput is how much of the end of a command's output an entry holds.
const MaxLogOutput = 2 << 10

// AgentLogEntry is one thing that an agent was told, said or did. All its text is untrusted.
type AgentLogEntry struct {
	Seq  int64     `json:"seq" doc:"Its place, counted from 1."`
	Time time.Time `json:"time"`
	Kind LogKind   `json:"kind" enum:"prompt,reply,tool,output,notice"`
	Tool string    `json:"tool,omitempty" doc:"The agent's own name for the tool. The text is then its command or path."`
	Text string    `json:"text"`
}
