package link

import (
	"time"

	"golang.org/x/time/rate"

	"paddock/backend/api"
)

// What one guest may ask in a second. It may save up two seconds' worth, and beyond that it waits.
const (
	streamsPerSecond = 2000
	lookupsPerSecond = 500
	// Each command and each report of a turn is written to disk. A command counts once more for every KB.
	gatesPerSecond, turnsPerSecond = 100, 100
)

// A request is held for as long as it waits, perhaps for a person, so few may be large.
const (
	largeRequest = 8 << 10
	maxLarge     = 16
)

var (
	errTooManyStreams = api.Errorf(api.CodeUnavailable, "The sandbox has %d commands, terminals and connections open, "+
		"which is the most that it can.", maxAccepted).
		Then("Try again when some have ended.")
	errManyLarge = api.Errorf(api.CodeTooLarge, "%d requests of over %d KB from this sandbox wait already.", maxLarge, largeRequest>>10).
			Then("Try again when some are answered.")
)

// rateLimits keeps one guest's requests from using up the service.
type rateLimits struct {
	streams *rate.Limiter
	ops     map[Op]*rate.Limiter
	large   chan struct{}
	// Reports of turns queue here, and not for the sandbox's history, where a stop would wait behind them.
	turn chan struct{}
}

func newRateLimits() *rateLimits {
	perSecond := func(count int) *rate.Limiter { return rate.NewLimiter(rate.Limit(count), 2*count) }
	return &rateLimits{
		streams: perSecond(streamsPerSecond),
		ops: map[Op]*rate.Limiter{
			OpGate: perSecond(gatesPerSecond), OpTurn: perSecond(turnsPerSecond), OpLookup: perSecond(lookupsPerSecond),
			OpRedirect: rate.NewLimiter(rate.Every(time.Hour), 1), // it starts a container, and a guest needs it once
		},
		large: make(chan struct{}, maxLarge),
		turn:  make(chan struct{}, 1),
	}
}

// await waits until the limiter has that much to spare. It is false if the link ends first.
func (s *Session) await(limiter *rate.Limiter, cost int) bool {
	now := time.Now()
	delay := limiter.ReserveN(now, min(cost, limiter.Burst())).DelayFrom(now)
	if delay == 0 {
		return true
	}
	select {
	case <-time.After(delay):
		return true
	case <-s.Done():
		return false
	}
}

// admitLarge lets a stream read a large request, which counts until the returned function is called.
func (p *rateLimits) admitLarge(stream *Stream) (release func()) {
	held := false
	stream.admit = func(size int64) error {
		if stream.admit = nil; size <= largeRequest {
			return nil
		}
		select {
		case p.large <- struct{}{}:
			held = true
			return nil
		default:
			return errManyLarge
		}
	}
	return func() {
		if held {
			<-p.large
		}
	}
}

// serveLimited serves a guest's stream when its turn has come.
func (s *Session) serveLimited(stream *Stream, handle Handler) {
	defer s.limits.admitLarge(stream)()
	stream.Serve(func(stream *Stream, request Request) error {
		if limiter := s.limits.ops[request.Op]; limiter != nil && !s.await(limiter, 1+len(request.Args)>>10) {
			return ErrBroken
		}
		if request.Op == OpTurn {
			select {
			case s.limits.turn <- struct{}{}:
				defer func() { <-s.limits.turn }()
			case <-s.Done():
				return ErrBroken
			}
		}
		return handle(stream, request)
	})
}
