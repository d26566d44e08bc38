package api

// A Channel is the first byte of every message on a command's or a terminal's
// WebSocket, and says what the rest of the message is.
type Channel byte

// The channels. A client sends one Open message first.
const (
	ChannelStdin    Channel = 0 // bytes for the process
	ChannelStdout   Channel = 1 // bytes from the process
	ChannelStderr   Channel = 2 // bytes from the process
	ChannelExit     Channel = 3 // an Exit, as JSON; the last message
	ChannelResize   Channel = 4 // a Size, as JSON
	ChannelEndInput Channel = 5 // empty: standard input is at its end
	ChannelOpen     Channel = 6 // a Command, an Attach or a Login, as JSON
	ChannelError    Channel = 7 // an Error, as JSON; the last message
	ChannelShown    Channel = 8 // from a paced client: how many more bytes it has drawn, in decimal

	// Only a Login has these.
	ChannelStarted   Channel = 16 // empty: the program runs, or the connection is made; the first message
	ChannelEndOutput Channel = 17 // empty: a connection's other end sends no more
	ChannelSignal    Channel = 18 // from the client: a signal's name, such as TERM
)

// MaxMessage is the size of the largest message on such a WebSocket.
const MaxMessage = 1 << 20

// Exit says how a process ended. One ended by signal N has the code 128+N.
type Exit struct {
	Code        int  `json:"code"`
	OutOfMemory bool `json:"outOfMemory,omitempty" doc:"The memory cap killed it, or a program of it. Its output ends by saying so."`
}
