package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	// A file that keeps changing is tried this often, and then left to the next Sync.
	rounds = 3
	// The service keeps this much of its disk for its database and the checkpoints.
	spareRoom = 256 << 20
	// The sandbox's changes are fetched this long after the first, which lets a burst share one exchange.
	fetchDelay = 200 * time.Millisecond
)

// ErrNoRoom says that the service's disk cannot hold what the sandbox has written.
var ErrNoRoom = errors.New("the service's volume has no room for them")

// Options describe a Pair.
type Options struct {
	Folders []Folder
	// Staging is a folder on the same mount as the service's folders.
	Staging string
	// Owner gets the pod's files. Deaf says that the keeper's watcher would hear nothing of the sandbox's changes.
	Owner int
	Deaf  bool
	// Running says that the sandbox is at work already, so that its side holds in any case.
	Running bool
}

// difference is a path on which the sides disagree.
type difference struct {
	here, there Entry
	// push is false if the pod's side holds. That one does if both have changed: the service's version is in a checkpoint.
	push bool
}

type side struct {
	*Tree
	Folder
	differences map[string]difference
}

// Pair is the service's side of a pod's folders.
type Pair struct {
	*caller
	staging string

	// turn is held for each exchange, and guards the rest.
	turn  chan struct{}
	sides []*side
	room  Room
	// undelivered is why something that the service wrote was given up, until a Sync has told of it.
	undelivered error
}

// Open makes both sides the same, and keeps fetching the pod's changes until the stream ends. It closes the stream if it fails.
func Open(stream io.ReadWriteCloser, options Options) (*Pair, error) {
	p := &Pair{caller: newCaller(stream), staging: options.Staging, turn: make(chan struct{}, 1)}
	err := p.open(options)
	if err != nil {
		stream.Close()
	}
	go p.follow()
	return p, err
}

func (p *Pair) open(options Options) error {
	folders := slices.Clone(options.Folders)
	for i, folder := range folders {
		tree, err := openTree(folder.Here, p.staging, -1, func(string) bool { return false })
		if err != nil {
			return err
		}
		p.sides = append(p.sides, &side{tree, folder, map[string]difference{}})
		if err := tree.refresh(true); err != nil {
			return err
		}
		for name, change := range tree.unreported {
			if change.New.Mode.IsDir() {
				folders[i].Held = append(folders[i].Held, name)
			}
		}
	}
	opened, err := p.call(request{Open: &opening{folders, options.Owner, options.Deaf}}, nil, nil)
	if err == nil {
		err = p.compare(false)
	}
	if err != nil {
		return err
	}
	for i, s := range p.sides {
		for name, d := range s.differences {
			d.push = s.ReadOnly || !options.Running && (!s.PodLeads || !opened.Whole[i])
			s.differences[name] = d
		}
		// Before any fetch, which would take what was not delivered for deleted.
		if err := p.push(i); err != nil || p.undelivered != nil {
			return cmp.Or(err, p.undelivered)
		}
	}
	_, err = p.call(request{Delivered: true}, nil, nil)
	return err
}

func (p *Pair) follow() {
	defer func() {
		p.turn <- struct{}{}
		for _, s := range p.sides {
			s.close()
		}
		p.sides = nil
		<-p.turn
	}()
	for rest := fetchDelay; ; {
		select {
		case <-p.news:
		case <-p.ended:
			return
		}
		select {
		case <-time.After(rest):
		case <-p.ended:
			return
		}
		p.turn <- struct{}{}
		began := time.Now()
		_ = p.exchange(false) // the checkpoint that comes next meets it too, and tells
		rest = max(fetchDelay, 3*time.Since(began))
		<-p.turn
	}
}

// Sync returns once each side has what was written on the other before the call, but for files that never stop changing.
// A thorough one also finds what no watcher hears of.
func (p *Pair) Sync(ctx context.Context, thorough bool) error {
	return p.inTurn(ctx, func() error {
		err := cmp.Or(p.exchange(thorough), p.undelivered)
		p.undelivered = nil
		return err
	})
}

// Finish is for a sandbox in which nothing runs any more. After it the service's side is whole, and on its disk.
func (p *Pair) Finish(ctx context.Context) error {
	return p.inTurn(ctx, func() error {
		if err := p.exchange(true); err != nil {
			return err
		}
		if !p.agreed() {
			return errors.New("some are still changing")
		}
		return flush(p.staging)
	})
}

// Room is that of the disk of the pod's last folder, as of the last exchange.
func (p *Pair) Room(ctx context.Context) (room Room, err error) {
	found := make(chan Room, 1)
	if err = p.inTurn(ctx, func() error { found <- p.room; return nil }); err == nil {
		room = <-found
	}
	return room, err
}

// inTurn lets work that has begun go on if ctx ends, since the stream could not be used after half an exchange.
func (p *Pair) inTurn(ctx context.Context, work func() error) error {
	select {
	case p.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	result := make(chan error, 1)
	go func() {
		result <- work()
		<-p.turn
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *Pair) agreed() bool {
	return !slices.ContainsFunc(p.sides, func(s *side) bool { return len(s.differences) > 0 })
}

func (p *Pair) exchange(thorough bool) error {
	for round := range rounds {
		if err := p.compare(thorough && round == 0); err != nil {
			return err
		}
		for i := range p.sides {
			if err := cmp.Or(p.push(i), p.fetch(i)); err != nil {
				return err
			}
		}
		if p.agreed() {
			break
		}
	}
	return nil
}

// compare notes what has changed on either side.
func (p *Pair) compare(thorough bool) error {
	for _, s := range p.sides {
		if err := s.refresh(false); err != nil {
			return err
		}
		s.note(s.report(), false)
	}
	report, err := p.call(request{Report: &asking{thorough}}, nil, nil)
	if err != nil {
		return err
	}
	for i, changes := range report.Changes {
		p.sides[i].note(changes, true)
	}
	p.room = report.Room
	return nil
}

func (s *side) note(changes []Change, inPod bool) {
	for _, change := range changes {
		d, known := s.differences[change.Path]
		if !known {
			d = difference{here: change.Old, there: change.Old, push: true}
		}
		if inPod {
			d.there, d.push = change.New, s.ReadOnly
		} else {
			d.here = change.New
		}
		if s.differences[change.Path] = d; d.here == d.there {
			delete(s.differences, change.Path)
		}
	}
}

// due lists the changes that go one way, a folder before what it holds.
func (s *side) due(push bool) (changes []Change, size int64) {
	for name, d := range s.differences {
		if d.push != push {
			continue
		}
		change := Change{name, d.here, d.there}
		if push {
			change.Old, change.New = d.there, d.here
		}
		changes, size = append(changes, change), size+change.New.Size
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, size
}

// push gives up what the pod does not take, so that a full volume leaves the sandbox able to delete something.
func (p *Pair) push(folder int) error {
	s := p.sides[folder]
	changes, _ := s.due(true)
	if len(changes) == 0 {
		return nil
	}
	written, err := p.call(request{Folder: folder, Write: changes}, func(to io.Writer) error { return s.send(changes, to) }, nil)
	if written.Outcomes == nil {
		return err
	}
	if err != nil {
		p.undelivered = fmt.Errorf("the sandbox's volume did not take a change: %w", err)
	}
	for i, change := range changes {
		switch written.Outcomes[i] {
		case done:
			delete(s.differences, change.Path)
		case blocked, failed:
			s.differences[change.Path] = difference{here: change.New, there: change.Old, push: s.ReadOnly}
		case stale:
		}
	}
	return nil
}

func (p *Pair) fetch(folder int) (failure error) {
	s := p.sides[folder]
	changes, size := s.due(false)
	if len(changes) == 0 {
		return nil
	}
	if at := slices.IndexFunc(changes, func(c Change) bool { return c.New.Size > maxSize }); at >= 0 {
		return fmt.Errorf("%q is larger than 20 GB", changes[at].Path)
	}
	if room, err := roomIn(p.staging); err == nil && size > 0 && size > room.Free-spareRoom {
		return ErrNoRoom
	}
	_, err := p.call(request{Folder: folder, Read: changes}, nil, func(content io.Reader) error {
		outcomes, refusal, err := s.write(changes, content)
		for i, result := range outcomes {
			if result == done {
				delete(s.differences, changes[i].Path)
			}
		}
		failure = refusal
		return err
	})
	return cmp.Or(err, failure)
}

// Reset empties a staging folder that is not in use.
func Reset(staging string) error {
	return errors.Join(os.RemoveAll(staging), os.MkdirAll(staging, 0o700))
}
