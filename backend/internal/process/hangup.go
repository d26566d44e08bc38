//go:build unix

package process

import "syscall"

// HangUp sends SIGHUP to the root alone, if it still runs. What it has left in the background lives on.
func (t *Tree) HangUp() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reapedAt == 0 {
		_ = t.send(t.pid, syscall.SIGHUP) // it may be ending
	}
}
