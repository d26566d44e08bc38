package relay

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync"

	"paddock/backend/api"
	"paddock/backend/link"
)

// visit is one connection from a program inside.
type visit struct {
	*Relay
	pipe  *link.Pipe
	grant func() Grant
	// cancel ends all that the visit has under way outside.
	ctx    context.Context
	cancel context.CancelFunc

	state     sync.Mutex // guards the rest
	reached   Target     // the latest host that it was let through to,
	at        place      // and where that was, unless a proxy knows
	transport *http.Transport
	origin    origin // what transport is for
}

// Serve carries one connection until it ends. The grant is read anew for each decision.
func (r *Relay) Serve(pipe *link.Pipe, to link.Destination, grant func() Grant) {
	v := &visit{Relay: r, pipe: pipe, grant: grant}
	v.ctx, v.cancel = context.WithCancel(context.Background())
	r.mu.Lock()
	r.visits[v] = true
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		delete(r.visits, v)
		r.mu.Unlock()
		v.cancel()
	}()
	if to == "" {
		serveOne(pipe, v.serveProxy)
	} else {
		v.serveDirect(to)
	}
}

// admit decides about a target's name, and asks the person if no rule does. Nothing is looked up before.
func (v *visit) admit(ctx context.Context, target Target) error {
	grant := v.grant()
	d := v.Rules.decide(grant, target)
	if d.verdict == api.Ask && grant.Sandbox != "" && !v.isOwnAPI(target) {
		v.Questions.wait(ctx, v.grant, target)
		if err := v.ctx.Err(); err != nil {
			return err // its sandbox is gone, and a namesake's log must not get the refusal
		}
		grant = v.grant()
		d = v.Rules.decide(grant, target)
	}
	if v.isOwnAPI(target) {
		d = ownAPI
	}
	if d.verdict != api.Allow {
		return v.refuse(grant, target, d)
	}
	return nil
}

// dial connects to an admitted target: directly, or through the computer's proxy if via is one.
// With bare set the connection is to that proxy itself, for requests that name the target.
func (v *visit) dial(ctx context.Context, target Target, via *url.URL, bare bool) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	grant := v.grant()
	d := v.Rules.decide(grant, target)
	if d.verdict != api.Allow {
		return nil, v.refuse(grant, target, d)
	}
	places, err := v.locate(ctx, target, via != nil)
	var permitted []place
	var refused decision
	for _, at := range places {
		if vetted := v.checkAddress(grant, target, at); vetted.verdict == api.Allow {
			permitted, d = append(permitted, at), vetted
		} else {
			refused = vetted
		}
	}
	// A proxy picks the address itself, so there all must pass.
	if refused.verdict != "" && (permitted == nil || via != nil) {
		return nil, v.refuse(grant, target, refused)
	}
	v.Traffic.record(trafficKey{grant.Sandbox, target}, d)
	var conn net.Conn
	var at place
	switch {
	case via != nil && bare:
		conn, err = v.dialProxy(ctx, via)
	case via != nil:
		conn, err = v.tunnel(ctx, via, target)
	case permitted == nil:
		err = cmp.Or(err, errors.New("it has no address"))
	default:
		conn, at, err = v.outside.dialAny(ctx, permitted)
	}
	if err != nil {
		return nil, err
	}
	forget := context.AfterFunc(v.ctx, func() { conn.Close() })
	v.state.Lock()
	v.reached, v.at = target, at
	v.state.Unlock()
	// The rules, or the port's owner, may have changed while it was dialling.
	if err := v.recheck(); err != nil {
		return nil, err
	}
	if err := v.ctx.Err(); err != nil {
		return nil, err
	}
	return &metered{conn, v.Traffic, trafficKey{grant.Sandbox, target}, forget}, nil
}

// recheck cuts the visit if what it has reached is no longer allowed.
func (v *visit) recheck() error {
	v.state.Lock()
	target, at := v.reached, v.at
	v.state.Unlock()
	if target.Host == "" || v.ctx.Err() != nil {
		return nil
	}
	grant := v.grant()
	d := v.Rules.decide(grant, target)
	if at.IsValid() {
		d = v.checkAddress(grant, target, at)
	}
	if d.verdict == api.Allow {
		return nil
	}
	v.cut()
	if d.verdict == api.Ask {
		d = decision{verdict: api.Deny, rule: "its rule was removed", why: "its rule was removed"}
	}
	return v.refuse(grant, target, d)
}

func (v *visit) cut() {
	v.pipe.Abort()
	v.cancel()
}
