package mounter

import (
	"encoding/binary"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// message is one netlink request.
type message struct {
	kind, flags uint16
	body        []byte
}

// creation makes something, and wants an answer.
func creation(kind, flags uint16, parts ...[]byte) message {
	return message{kind, flags | unix.NLM_F_CREATE | unix.NLM_F_ACK, slices.Concat(parts...)}
}

func attribute(kind uint16, parts ...[]byte) []byte {
	value := slices.Concat(parts...)
	return slices.Concat(native16(unix.SizeofNlAttr+len(value)), native16(int(kind)), value, make([]byte, -len(value)&3))
}

func nested(kind uint16, parts ...[]byte) []byte { return attribute(kind|unix.NLA_F_NESTED, parts...) }

func native16(value int) []byte { return binary.NativeEndian.AppendUint16(nil, uint16(value)) }
func native32(value int) []byte { return binary.NativeEndian.AppendUint32(nil, uint32(value)) }
func big16(value uint16) []byte { return binary.BigEndian.AppendUint16(nil, value) }

// tellKernel sends messages in one piece, and returns the first refusal. What exists already is none.
func tellKernel(protocol int, messages ...message) error {
	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, protocol)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer unix.Close(socket)
	var request []byte
	awaited := 0
	for sequence, m := range messages {
		request = slices.Concat(request, native32(unix.SizeofNlMsghdr+len(m.body)), native16(int(m.kind)),
			native16(int(m.flags|unix.NLM_F_REQUEST)), native32(sequence), native32(0), m.body)
		if m.flags&unix.NLM_F_ACK != 0 {
			awaited++
		}
	}
	// The kernel has answered by the time that this returns.
	if _, err := unix.Write(socket, request); err != nil {
		return err
	}
	for buffer := make([]byte, 8<<10); awaited > 0; {
		size, err := unix.Read(socket, buffer)
		if err != nil {
			return err
		}
		answers, err := syscall.ParseNetlinkMessage(buffer[:size])
		if err != nil {
			return err
		}
		for _, answer := range answers {
			if answer.Header.Type != unix.NLMSG_ERROR {
				continue
			}
			if errno := unix.Errno(-int32(binary.NativeEndian.Uint32(answer.Data))); errno != 0 && errno != unix.EEXIST {
				return errno
			}
			awaited--
		}
	}
	return nil
}
