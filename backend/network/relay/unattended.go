package relay

import (
	"sync"
	"time"

	"paddock/backend/api"
)

// A program that tries again fills the traffic log, and not the activity log.
const relogAfter = time.Minute

// unasked are the hosts that were lately denied because nobody answers for their sandbox.
type unasked struct {
	mu    sync.Mutex
	since time.Time
	hosts map[trafficKey]bool
}

// first reports whether a denial is the first of its kind lately, and there is room for it.
func (u *unasked) first(key trafficKey) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if time.Since(u.since) > relogAfter {
		u.since, u.hosts = time.Now(), map[trafficKey]bool{}
	}
	if u.hosts[key] || len(u.hosts) >= maxQuestions {
		return false
	}
	u.hosts[key] = true
	return true
}

func (q *Questions) isUnattended(sandbox string) bool {
	return q.Unattended != nil && q.Unattended(sandbox)
}

// denyUnattended logs a question that nobody would answer, and reports whether it is one.
func (q *Questions) denyUnattended(grant func() Grant, target Target) bool {
	key := trafficKey{grant().Sandbox, target}
	if !q.isUnattended(key.sandbox) {
		return false
	}
	if q.unasked.first(key) {
		q.log(&question{trafficKey: key, grant: grant}, api.Denied, api.UnattendedMode, "No rule names it.")
	}
	return true
}
