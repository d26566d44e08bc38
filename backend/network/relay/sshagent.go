package relay

import (
	"encoding/binary"
	"io"
	"net"
)

// Messages of the SSH agent protocol.
const (
	agentFailure    = 5
	agentList       = 11
	agentSign       = 13
	agentExtension  = 27
	maxAgentMessage = 256 << 10
)

// ServeSSHAgent lets a sandbox list the keys of the computer's SSH agent and sign
// with them, for as long as granted says so. It cannot add, remove or lock keys,
// nor make the agent load a library.
func ServeSSHAgent(inside net.Conn, granted func() bool) {
	defer inside.Close()
	if !granted() {
		return
	}
	agent, err := dialSSHAgent()
	if err != nil {
		return
	}
	defer agent.Close()
	for {
		request, err := readAgentMessage(inside)
		if err != nil || !granted() {
			return
		}
		reply := []byte{0, 0, 0, 1, agentFailure}
		if harmless(request[4:]) {
			if _, err = agent.Write(request); err == nil {
				reply, err = readAgentMessage(agent)
			}
		}
		if err == nil {
			_, err = inside.Write(reply)
		}
		if err != nil {
			return
		}
	}
}

func harmless(message []byte) bool {
	// With this extension the agent enforces a key's limits on where it may be used.
	const bind = "\x00\x00\x00\x18session-bind@openssh.com"
	return message[0] == agentList || message[0] == agentSign ||
		message[0] == agentExtension && len(message) > len(bind) && string(message[1:1+len(bind)]) == bind
}

// readAgentMessage returns a message with the four bytes of its length.
func readAgentMessage(from io.Reader) ([]byte, error) {
	message := make([]byte, 4)
	if _, err := io.ReadFull(from, message); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(message)
	if size == 0 || size > maxAgentMessage {
		return nil, io.ErrUnexpectedEOF
	}
	message = append(message, make([]byte, size)...)
	_, err := io.ReadFull(from, message[4:])
	return message, err
}

// HasSSHAgent reports whether this computer's SSH agent answers.
func HasSSHAgent() bool {
	agent, err := dialSSHAgent()
	if err == nil {
		agent.Close()
	}
	return err == nil
}
