package net

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	// No event tells of a new listener, so the guest looks: often while the sandbox is in use, less often when it has been silent
	// for a while, and seldom when only the engine's exec could start a program.
	scanInterval, silentInterval, emptyInterval = 250 * time.Millisecond, 900 * time.Millisecond, 10 * time.Second
	silence                                     = 5 * time.Second

	maxReported = 1024
)

// servers finds what listens in the container, and reports it.
type servers struct {
	own func(netip.AddrPort) bool
	// published says of a port whether it leads to the engine inside.
	published sync.Map

	mu       sync.Mutex // guards all below, and keeps the reports in order
	stream   *link.Stream
	reported []socket
}

// watch reports on stream until the service leaves it.
func (s *servers) watch(stream *link.Stream) {
	left := stream.UntilPeerLeaves(context.Background())
	s.mu.Lock()
	s.stream, s.reported = stream, []socket{{}} // unlike any list, so that even an empty one is sent
	s.mu.Unlock()
	for used := time.Now(); left.Err() == nil; {
		s.report()
		pause := scanInterval
		if time.Since(used) > silence {
			if pause = silentInterval; !runsPrograms() {
				pause = emptyInterval
			}
		}
		select {
		case <-time.After(pause):
		case <-stream.LinkWritten():
			used = time.Now()
			time.Sleep(scanInterval)
		}
	}
}

// runsPrograms reports whether the container has a process besides the guest and its bridge.
func runsPrograms() bool {
	return slices.ContainsFunc(processes(), func(pid string) bool { return pid != "1" && programName(pid) != "guest bridge" })
}

func (s *servers) find() []socket {
	found := slices.DeleteFunc(listeningSockets(), func(listener socket) bool { return s.own(listener.local) })
	slices.SortFunc(found, func(a, b socket) int { return a.local.Compare(b.local) })
	return found[:min(len(found), maxReported)]
}

// report tells the service if anything has changed.
func (s *servers) report() {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.find()
	if s.stream == nil || slices.Equal(found, s.reported) {
		return
	}
	owners, listeners := socketOwners(), []link.Listener{}
	for _, listener := range found {
		if published, _ := s.published.Load(listener.local.Port()); published == true {
			listeners = append(listeners, link.Listener{Port: int(listener.local.Port()), Program: "docker"})
			continue
		}
		pid, known := owners[listener.inode]
		if !known {
			pid = soleProgramOf(listener.uid)
		}
		listeners = append(listeners, link.Listener{Port: int(listener.local.Port()), Program: programName(pid)})
	}
	s.reported = found
	_ = s.stream.SendJSON(api.ChannelStdout, listeners) // the next link starts afresh
}

// dial connects to the server on a port, at whichever address it listens.
func (s *servers) dial(port uint16) (conn net.Conn, err error) {
	err = errors.New("nothing listens there")
	for _, listener := range s.find() {
		if listener.local.Port() != port {
			continue
		}
		addresses := []netip.Addr{listener.local.Addr()}
		if addresses[0].IsUnspecified() {
			addresses = loopbacks
		}
		for _, address := range addresses {
			if conn, err = net.DialTimeout("tcp", netip.AddrPortFrom(address, port).String(), 30*time.Second); err == nil {
				return conn, nil
			}
		}
	}
	return nil, err
}

// soleProgramOf is a process of the one program that a user runs with its sockets
// hidden from the guest, as under sudo. With several, it could be any.
func soleProgramOf(uid string) (pid string) {
	var program string
	for _, other := range processes() {
		status, _ := os.ReadFile("/proc/" + other + "/status")
		first, _, _ := strings.Cut(string(status), "\n")
		name := strings.TrimPrefix(first, "Name:\t")
		if !strings.Contains(string(status), "\nUid:\t"+uid+"\t"+uid+"\t") || other == "1" || slices.Contains(starters, name) {
			continue
		}
		if _, err := os.Readlink("/proc/" + other + "/exe"); !errors.Is(err, os.ErrPermission) {
			continue
		}
		if pid == "" {
			pid, program = other, name
		} else if name != program {
			return ""
		}
	}
	return pid
}

var starters = []string{"sudo", "su", "runuser", "sh", "bash"}

// programName is the start of a process's command line, without folders: "node vite".
func programName(pid string) string {
	if pid == "" {
		return ""
	}
	command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	var words []string
	for word := range strings.FieldsFuncSeq(string(command), func(r rune) bool { return r == 0 }) {
		// Options and scripts are left out: they are long, and may hold a password.
		if len(words) < 2 && !strings.HasPrefix(word, "-") && (words == nil || !strings.ContainsAny(word, " \n(=@:")) {
			words = append(words, path.Base(word))
		}
	}
	name := strings.Join(words, " ")
	return name[:min(len(name), 200)]
}
