package api

import "time"

// BuiltInAgent is the built-in agent's name on cards and in the activity log.
const BuiltInAgent = "The built-in agent"

// Provider is the API that a model's server speaks.
type Provider string

// The providers. OpenAI stands for its own server, and for every one with a compatible Chat Completions API.
const (
	Anthropic Provider = "anthropic"
	OpenAI    Provider = "openai"
)

// ChatModel names a model and its server. In a request, what is left out takes its default.
type ChatModel struct {
	Provider Provider `json:"provider,omitempty" enum:"anthropic,openai"`
	Model    string   `json:"model,omitempty" maxLength:"200"`
	BaseURL  string   `json:"baseUrl,omitempty" maxLength:"2048"`
}

// ChatAccess is a model, and how the built-in agent would reach it.
type ChatAccess struct {
	Model   ChatModel `json:"model"`
	Key     string    `json:"key,omitempty" doc:"The id of the stored key that is bound to its host."`
	Problem *Error    `json:"problem,omitempty" doc:"Why it cannot be used yet."`
}

// SetChatModel chooses the model of new conversations.
type SetChatModel struct {
	Model ChatModel `json:"model"`
	Key   string    `json:"key,omitempty" doc:"A key for its host. A replacement keeps the grants; a new one is for every sandbox."`
}

// FindChatModels asks a server for its models.
type FindChatModels struct {
	Sandbox string    `json:"sandbox,omitempty" doc:"Whose keys to use; by default those that every sandbox gets."`
	Model   ChatModel `json:"model"`
	Key     string    `json:"key,omitempty" doc:"A key for this request alone, in place of a stored one."`
}

// ChatTokens counts what a conversation has used.
type ChatTokens struct {
	Input     int64 `json:"input" doc:"Over all requests, cached ones included."`
	Cached    int64 `json:"cached" doc:"The part of the input that was read from the provider's cache."`
	Output    int64 `json:"output"`
	Context   int64 `json:"context" doc:"The size of the last request with its reply."`
	Estimated bool  `json:"estimated,omitempty" doc:"The server did not always count."`
}

// TurnState is where a conversation's last turn stands.
type TurnState string

// The states of a turn.
const (
	TurnWorking TurnState = "working"
	TurnDone    TurnState = "done"
	TurnStopped TurnState = "stopped"
	TurnFailed  TurnState = "failed"
)

// Conversation is a talk with the built-in agent, without its items.
type Conversation struct {
	ID        string     `json:"id"`
	Sandbox   string     `json:"sandbox"`
	Title     string     `json:"title"`
	Model     ChatModel  `json:"model"`
	State     TurnState  `json:"state" enum:"working,done,stopped,failed"`
	Turn      int        `json:"turn" doc:"The seq of the first item of its last turn."`
	Delay     string     `json:"delay,omitempty" doc:"Why a working turn is held up, as a sentence."`
	Tokens    ChatTokens `json:"tokens"`
	UpdatedAt time.Time  `json:"updatedAt"`
}

// ChatMessage starts a turn.
type ChatMessage struct {
	Conversation string    `json:"conversation,omitempty" doc:"Empty starts a new one."`
	Text         string    `json:"text" doc:"Up to 256 KB."`
	Model        ChatModel `json:"model,omitzero" required:"false"`
}

// ItemKind says what a ChatItem is.
type ItemKind string

// The kinds of item. A dropped one was part of a reply that broke off, and is not to be shown.
const (
	ItemPrompt   ItemKind = "prompt"
	ItemText     ItemKind = "text"
	ItemThinking ItemKind = "thinking"
	ItemCall     ItemKind = "call"
	ItemSummary  ItemKind = "summary"
	ItemNotice   ItemKind = "notice"
	ItemDropped  ItemKind = "dropped"
)

// CallState is where a tool call stands.
type CallState string

// The states of a call. A waiting one is next to run, and may need an approval.
const (
	CallQueued  CallState = "queued"
	CallWaiting CallState = "waiting"
	CallRunning CallState = "running"
	CallDone    CallState = "done"
	CallFailed  CallState = "failed"
	CallDenied  CallState = "denied"
	CallStopped CallState = "stopped"
)

// Over reports whether a call has its result.
func (s CallState) Over() bool { return s != CallQueued && s != CallWaiting && s != CallRunning }

// ChatCall is the model's use of a tool.
type ChatCall struct {
	Tool     string    `json:"tool"`
	Subject  string    `json:"subject" doc:"The command, path or pattern; of an MCP server's tool, its arguments."`
	State    CallState `json:"state" enum:"queued,waiting,running,done,failed,denied,stopped"`
	Output   string    `json:"output,omitempty" doc:"What the model was told; while a command runs, the end of its output."`
	ExitCode *int      `json:"exitCode,omitempty"`
	Diff     *Diff     `json:"diff,omitempty"`
}

// ChatItem is one entry of a conversation. All its text is untrusted.
type ChatItem struct {
	Seq     int      `json:"seq" doc:"Its place, counted from 0."`
	Kind    ItemKind `json:"kind" enum:"prompt,text,thinking,call,summary,notice,dropped"`
	Text    string   `json:"text,omitempty"`
	Append  bool     `json:"append,omitempty" doc:"In an update: the text continues what was sent before."`
	Call    ChatCall `json:"call,omitzero" required:"false"`
	Problem *Error   `json:"problem,omitempty" doc:"For a notice: why the turn failed."`
}

// ChatUpdate is one message of a conversation's stream. The first holds every item, and later ones those that changed.
type ChatUpdate struct {
	Conversation Conversation `json:"conversation"`
	Items        []ChatItem   `json:"items"`
}

// ChatEvent carries an update, or the reason why none follows.
type ChatEvent struct {
	Update  *ChatUpdate `json:"update,omitempty"`
	Problem *Error      `json:"problem,omitempty"`
}
