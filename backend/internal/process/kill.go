//go:build unix

package process

import (
	"errors"
	"os"
	"slices"
	"syscall"
)

// maxSweeps bounds Kill when a process that we may not stop goes on forking.
const maxSweeps = 64

// identity tells a process from a later one with the same pid.
type identity struct {
	pid     int
	started int64
}

// entry is one row of the system's process table.
type entry struct {
	identity
	parent, session int
}

// Kill ends every process of the tree, also those that left its session or
// lost their parent, and also after the root has ended. It misses only a
// process that did both and cleared its environment too, or that we may not signal.
// It returns false if one that it found lives on.
func (t *Tree) Kill() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reapedAt == 0 {
		_ = t.send(-t.pid, syscall.SIGSTOP)
	}

	// Stopped processes cannot fork, and keep their children's parentage
	// intact, so nothing is killed until a sweep finds nobody new. The sweep
	// after the killing catches a fork that was under way.
	seen := map[identity]bool{}
	var stopped []int
	all := true
	for range maxSweeps {
		fresh := t.stopUnseen(seen)
		stopped = append(stopped, fresh...)
		if len(fresh) > 0 {
			continue
		}
		if len(stopped) == 0 {
			break
		}
		all = t.killEach(stopped) && all
		stopped = nil
	}
	all = t.killEach(stopped) && all
	if t.reapedAt == 0 {
		_ = t.send(-t.pid, syscall.SIGKILL) // in case the table could not be read
	}
	return all
}

func (t *Tree) killEach(pids []int) (all bool) {
	all = true
	for _, pid := range pids {
		if errors.Is(t.send(pid, syscall.SIGKILL), syscall.EPERM) {
			all = false
		}
	}
	return all
}

// stopUnseen stops the members that are not in seen, adds them, and returns
// those that it could stop.
func (t *Tree) stopUnseen(seen map[identity]bool) (stopped []int) {
	for _, member := range t.members(processTable(), seen) {
		if seen[member.identity] {
			continue
		}
		seen[member.identity] = true
		// Reading the table takes a while, in which the pid may have been reused.
		if now, ok := processEntry(member.pid); !ok || now.identity != member.identity {
			continue
		}
		// Its group goes too: a chain of short-lived forks outruns single signals.
		if member.pid == member.session {
			_ = t.send(-member.pid, syscall.SIGSTOP)
		}
		_ = t.send(member.pid, syscall.SIGSTOP)
		stopped = append(stopped, member.pid)
	}
	return stopped
}

// members picks the tree's processes: those in its session, with its marker or
// already known, then their children and the sessions that they lead.
func (t *Tree) members(table []entry, known map[identity]bool) []entry {
	ownsSession, self := t.ownsSession(table), os.Getpid()
	followers := map[int][]entry{}
	taken := map[int]bool{self: true}
	var members []entry
	take := func(e entry) {
		if !taken[e.pid] {
			taken[e.pid] = true
			members = append(members, e)
		}
	}
	for _, e := range table {
		followers[e.parent] = append(followers[e.parent], e)
		followers[e.session] = append(followers[e.session], e)
		if known[e.identity] || (ownsSession && e.session == t.pid) || t.marks(e.pid) {
			take(e)
		}
	}
	for i := 0; i < len(members); i++ {
		for _, e := range followers[members[i].pid] {
			take(e)
		}
	}
	return members
}

// ownsSession reports whether the session and group numbered like the root are
// still the tree's. The number is not reused while the session has a member,
// so one member that is surely ours vouches for all.
func (t *Tree) ownsSession(table []entry) bool {
	if t.reapedAt == 0 {
		return true
	}
	for _, e := range table {
		if e.session == t.pid && e.pid != t.pid && (e.started <= t.reapedAt || t.marks(e.pid)) {
			return true
		}
	}
	return false
}

// HasJobs reports whether the root still runs, and has other processes in its session.
func (t *Tree) HasJobs() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.reapedAt == 0 && slices.ContainsFunc(processTable(), func(e entry) bool { return e.session == t.pid && e.pid != t.pid })
}

// KillMarked ends every process whose environment holds entry, a NAME=VALUE, and all that those started.
func KillMarked(entry string) {
	(&Tree{pid: -1, marker: entry, send: syscall.Kill, reapedAt: 1}).Kill()
}
