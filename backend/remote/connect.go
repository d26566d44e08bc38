package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/remote/pairing"
	"paddock/backend/remote/resumable"
	"paddock/backend/remote/ssh"
	"paddock/backend/remote/tunnel"
	"paddock/backend/text/visible"
)

const (
	shortestPause, longestPause = 100 * time.Millisecond, 10 * time.Second
	// A server may ban an address that keeps failing to log in.
	refusedPause = 10 * time.Minute
	joinTimeout  = 20 * time.Second
	// Calls that are under way wait this long for the connection to come back. Sleep does not count.
	patience = 45 * time.Second
	// A new call waits this long for a remote that was down, or has not been tried yet.
	retryWait, firstWait = 3 * time.Second, 20 * time.Second
)

var (
	errDropped = api.Errorf(api.CodeUnavailable, "The connection was lost.").Then("Paddock keeps trying, and its sandboxes work on.")
	errQuit    = api.Errorf(api.CodeUnavailable, "Paddock was quit there.").Then("Start it there again; over SSH, using the remote does that.")
)

// run keeps the remote connected until it is removed.
func (p *Peer) run() {
	p.running.Lock()
	defer p.running.Unlock()
	defer p.giveUp()
	var lostAt time.Time
	for pause := shortestPause; p.ctx.Err() == nil; pause = min(2*pause, longestPause) {
		p.update(func(s *status) { s.begun++ })
		err := p.connect()
		if s := p.read(); s.state == api.RemoteConnected {
			pause, lostAt = shortestPause, time.Now()
		}
		if time.Since(lostAt) > patience || errors.Is(err, errQuit) {
			p.giveUp()
		}
		if errors.Is(err, errQuit) && p.read().record.isCluster() {
			err = errDropped // its pod starts it again
		}
		wait := pause
		if s := p.fail(err); s.state == api.RemoteRefused || errors.Is(err, errQuit) && s.record.overSSH() {
			p.giveUp()
			wait = refusedPause
		}
		time.Sleep(shortestPause / 2)
		select {
		case <-time.After(wait):
		case <-p.hurry:
		case <-p.ctx.Done():
		}
	}
}

// fail notes why an attempt, or the connection that it made, has ended.
func (p *Peer) fail(err error) status {
	problem, worded := errors.AsType[*api.Error](err)
	if !worded {
		problem = errDropped
	}
	p.update(func(s *status) {
		s.state, s.step, s.ended = api.RemoteUnreachable, "", s.begun
		s.problem = &api.Error{Code: problem.Code, Message: clip(visible.Text(problem.Message)), Next: clip(visible.Text(problem.Next))}
		if problem.Code != api.CodeUnavailable && problem.Code != api.CodeLost {
			s.state = api.RemoteRefused
		}
	})
	return p.read()
}

// giveUp fails the calls that wait for the connection to come back.
func (p *Peer) giveUp() {
	if t := p.read().session; t != nil {
		t.Close()
	}
	p.forward(nil)
}

// connect makes one connection, and follows the server until that is lost.
func (p *Peer) connect() error {
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	s := p.read()
	conn, header, err := p.dial(ctx, s.record)
	if err != nil {
		return err
	}
	joining, joined := context.WithTimeout(ctx, joinTimeout)
	t, lost, err := resumable.Join(joining, conn, header, s.session)
	joined()
	if err != nil {
		return err
	}
	defer t.Detach()
	p.update(func(s *status) { s.session, s.connected = t, ctx })
	go func() {
		<-lost
		cancel()
	}()
	return p.follow(ctx)
}

func (p *Peer) dial(ctx context.Context, stored record) (io.ReadWriteCloser, http.Header, error) {
	if address, paired := strings.CutPrefix(stored.Address, pairing.Scheme); paired {
		conn, err := pairing.Dial(ctx, address, stored.Fingerprint)
		return conn, http.Header{"Authorization": {"Bearer " + stored.Token}}, err
	}
	conn, err := p.openTunnel(ctx, stored)
	if err != nil {
		return nil, nil, err
	}
	p.update(func(s *status) { s.notice = clip(visible.Text(conn.Notice)) })
	return conn, http.Header{resumable.DeviceHeader: {stored.ID}}, nil
}

func (p *Peer) openTunnel(ctx context.Context, stored record) (*tunnel.Conn, error) {
	options := tunnel.Options{Program: p.registry.Program, Original: p.registry.Original, Release: p.registry.Release, Step: p.tell}
	if !stored.isCluster() {
		return ssh.Dial(ctx, stored.Address, stored.SSHAuthSock, options)
	}
	options.Step = func(step string) {
		p.giveUp() // each step means a new service, and a pod may take minutes
		p.tell(step)
	}
	return stored.cluster().Dial(ctx, options)
}

// tell shows what an attempt to connect is doing.
func (p *Peer) tell(step string) {
	p.update(func(s *status) { s.state, s.step, s.problem = api.RemoteConnecting, clip(visible.Text(step)), nil })
}

// awaitAttempt waits for the outcome of the attempt after that one.
func (p *Peer) awaitAttempt(ctx context.Context, after int) error {
	s, err := p.await(ctx, func(s status) bool { return s.state == api.RemoteConnected || s.ended > after })
	if err == nil && s.problem != nil {
		return s.problem
	}
	return err
}

// connectNow cuts a pause short. An attempt that is under way may have begun too early to count.
func (p *Peer) connectNow(ctx context.Context) error {
	s := p.read()
	if s.state == api.RemoteConnected {
		return nil
	}
	nudge(p.hurry)
	return p.awaitAttempt(ctx, s.begun)
}

// ready gives a remote that is not connected a moment to be.
func (p *Peer) ready(ctx context.Context) error {
	wait := retryWait
	switch p.read().state {
	case api.RemoteConnected:
		return nil
	case api.RemoteConnecting:
		wait = firstWait
	default:
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if p.connectNow(waiting) == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return p.absence(p.read())
}

// whileConnected is for a call that is better made anew than resumed.
func (p *Peer) whileConnected(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(p.read().connected, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
