package api

// Asks says what a Remedy needs from the person, beyond a yes.
type Asks string

// What a Remedy can ask for.
const (
	// AsksPassword opens the system's own dialog, on the screen of the service's computer.
	AsksPassword Asks = "password"
	// AsksTerminal means that the service cannot become root: the person runs the command.
	AsksTerminal Asks = "terminal"
)

// Remedy is a way to fix what a Check found.
type Remedy struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Command string `json:"command" doc:"All that it does, as lines for a shell. One that starts with # is a step that Paddock takes itself."`
	Caution string `json:"caution,omitempty" doc:"What to know before saying yes."`
	Asks    Asks   `json:"asks,omitempty" enum:"password,terminal"`
	Digest  string `json:"digest" doc:"Changes when the command or the caution does."`
}

// ApplyRemedy names a Remedy that a check offers now.
type ApplyRemedy struct {
	ID       string `json:"id" maxLength:"100"`
	Digest   string `json:"digest" maxLength:"100" doc:"That of the remedy which the person agreed to."`
	Endpoint string `json:"endpoint,omitempty"`
}

// Report describes a computer and its Paddock for a bug report. It holds no secrets.
type Report struct {
	Text string `json:"text"`
}
