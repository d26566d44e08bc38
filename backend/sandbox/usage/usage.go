// Package usage samples what sandboxes consume, and only while somebody looks, so that an idle service does no work.
package usage

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox"
)

const (
	samplePeriod = time.Second
	keptSamples  = 60
)

// Sampler reads the usage of all sandboxes.
type Sampler struct {
	Sandboxes *sandbox.Manager

	mu       sync.Mutex // guards the rest
	watchers int
	stop     context.CancelFunc
}

// Watch keeps the sandboxes' usage fresh until stop is called.
func (s *Sampler) Watch() (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers++; s.watchers == 1 {
		var ctx context.Context
		ctx, s.stop = context.WithCancel(s.Sandboxes.Context())
		go s.run(ctx)
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.watchers--; s.watchers == 0 {
			s.stop()
		}
	}
}

func (s *Sampler) run(ctx context.Context) {
	for tick := time.Tick(samplePeriod); ctx.Err() == nil; <-tick {
		round, cancel := context.WithTimeout(ctx, samplePeriod)
		var samples sync.WaitGroup
		for _, one := range s.Sandboxes.All() {
			samples.Go(func() { sandbox.Of[*Feature](one).sample(round) })
		}
		samples.Wait()
		cancel()
	}
	for _, one := range s.Sandboxes.All() {
		sandbox.Of[*Feature](one).last.Store(nil)
	}
	s.Sandboxes.Changed()
}

// Feature is one sandbox's usage.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	// Disk is the bytes that count against its disk cap.
	Disk func() int64

	last atomic.Pointer[reading]
}

type reading struct {
	link     *sandbox.Link
	at       time.Time
	cpuNanos int64
	usage    *api.Usage
}

func (f *Feature) sample(ctx context.Context) {
	var raw link.Usage
	status := f.Sandbox.Status()
	if !status.Running() || !f.Sandbox.Can().Cap || status.Link.Call(ctx, link.OpUsage, nil, &raw) != nil {
		return
	}
	usage := &api.Usage{Memory: max(0, raw.Memory), Pids: max(0, raw.Pids), MemoryKills: max(0, raw.MemoryKills)}
	now := &reading{link: status.Link, at: time.Now(), cpuNanos: raw.CPUNanos, usage: usage}
	if before := f.last.Load(); before != nil && before.link == now.link {
		usage.CPUs = max(0, float64(now.cpuNanos-before.cpuNanos)/float64(now.at.Sub(before.at)))
		usage.History = slices.Clone(before.usage.History[max(0, len(before.usage.History)+1-keptSamples):])
	}
	usage.History = append(usage.History, api.Sample{CPUs: math.Round(usage.CPUs*100) / 100, Memory: usage.Memory, Disk: f.Disk()})
	f.last.Store(now)
	f.Sandbox.Announce()
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	if last := f.last.Load(); last != nil && last.link == status.Link && status.Pause == nil {
		described.Usage = last.usage
	}
}
