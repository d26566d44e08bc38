// Package relay is the relay: the only way out of a container. It passes
// connections to allowed hosts, asks about new ones, and adds keys to requests for their own hosts.
package relay

import (
	"crypto/x509"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/store"
)

// Options configure a Relay.
type Options struct {
	// Folder keeps the certificate authority.
	Folder string
	Store  *store.Store
	// OwnPort is where Paddock's API listens on this computer. No sandbox reaches it.
	OwnPort int
	// Forwarded reports whether a port of this computer leads into a sandbox. No key goes there.
	Forwarded func(port int) bool
	// Log takes the outcome of each question.
	Log func(api.Activity)
	// Changed is called when there is news for clients.
	Changed func()
}

// Relay serves the sandboxes of one home.
type Relay struct {
	Rules     *HostRules
	Traffic   *TrafficLog
	Questions *Questions

	authority *authority
	outside   outside
	roots     func() *x509.CertPool
	ownPort   int
	forwarded func(port int) bool
	log       func(api.Activity)
	changed   func()

	confined                       atomic.Bool
	rulesRevision, trafficRevision atomic.Int64

	requests requestCounts

	mu     sync.Mutex // guards visits
	visits map[*visit]bool
}

// New returns a Relay with the rules of the store.
func New(options Options) (*Relay, error) {
	authority, err := openAuthority(options.Folder)
	if err != nil {
		return nil, err
	}
	stored, err := options.Store.HostRules()
	r := &Relay{
		authority: authority, outside: realOutside(), roots: sync.OnceValue(computerRoots), visits: map[*visit]bool{},
		ownPort: options.OwnPort, forwarded: options.Forwarded, log: options.Log, changed: options.Changed,
	}
	r.Rules = &HostRules{store: options.Store, stored: stored, changed: r.Reconsider}
	r.Questions = &Questions{relay: r, linger: askLinger, burst: usualBurst}
	r.Traffic = &TrafficLog{store: options.Store, changed: func() {
		r.trafficRevision.Add(1)
		r.changed()
	}}
	// Revisions start from the clock, so that a client notices a new service too.
	r.rulesRevision.Store(time.Now().UnixMilli())
	r.trafficRevision.Store(time.Now().UnixMilli())
	return r, err
}

// Revisions grow when the rules for hosts, or the counts, have changed.
func (r *Relay) Revisions() (rules, traffic int64) {
	return r.rulesRevision.Load(), r.trafficRevision.Load()
}

// Reconsider applies changed rules, modes and keys to the connections that wait, and to those that are open.
func (r *Relay) Reconsider() {
	r.Questions.reconsider()
	for _, v := range r.openVisits() {
		_ = v.recheck() // it logs what it cuts
	}
	r.rulesRevision.Add(1)
	r.changed()
}

// End cuts the connections of a sandbox that has stopped, and drops its cards and their answers.
func (r *Relay) End(sandbox string) {
	for _, v := range r.openVisits() {
		if v.grant().Sandbox == sandbox {
			v.cut()
		}
	}
	r.Questions.withdraw(sandbox)
	r.Rules.endAnswers(sandbox)
}

func (r *Relay) openVisits() []*visit {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Keys(r.visits))
}
