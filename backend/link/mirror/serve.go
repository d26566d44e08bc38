package mirror

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/internal/cachedir"
)

const (
	// Beside each folder lie the drafts of its files, and a mark that is there once it has been delivered in full.
	stagingSuffix, wholeSuffix = ".drafts", ".whole"
	deafPeriod                 = 2 * time.Second
)

// server is the pod's side.
type server struct {
	*wire
	opening
	top       string
	trees     []*Tree
	delivered func() error
	// told is true from news until the next report.
	told     atomic.Bool
	flushing sync.WaitGroup
	ended    chan struct{}
}

// Serve is the pod's side of a Pair, until the stream ends. Its folders lie below top.
// It calls delivered once the pod has all that the service had.
func Serve(stream io.ReadWriter, top string, delivered func() error) error {
	s := &server{wire: newWire(stream), top: top, delivered: delivered, ended: make(chan struct{})}
	defer func() {
		close(s.ended)
		s.flushing.Wait()
		for _, tree := range s.trees {
			tree.close()
		}
	}()
	for {
		var asked request
		if err := s.decoder.Decode(&asked); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := s.answer(asked); err != nil {
			return err
		}
	}
}

func (s *server) answer(asked request) (err error) {
	var answer reply
	var problem error
	var content func(io.Writer) error
	switch {
	case asked.Open != nil:
		answer.Whole, problem = s.open(*asked.Open)
	case asked.Delivered:
		problem = s.delivered()
		s.flushing.Go(s.markWhole)
	case asked.Report != nil:
		answer.Changes, problem = s.report(asked.Report.Thorough || s.Deaf)
		if last := len(s.Folders) - 1; last >= 0 {
			answer.Room, _ = roomIn(s.Folders[last].There) // then it is unknown
		}
	case asked.Write != nil:
		if answer.Outcomes, problem, err = s.trees[asked.Folder].write(asked.Write, s.in); err != nil {
			return err
		}
	default:
		content = func(to io.Writer) error { return s.trees[asked.Folder].send(asked.Read, to) }
	}
	if problem != nil {
		answer.Problem = problem.Error()
	}
	return s.send(answer, content)
}

func (s *server) open(asked opening) (whole []bool, err error) {
	s.opening = asked
	for i := range s.Folders {
		s.Folders[i].There = filepath.Join(s.top, s.Folders[i].There)
		folder := s.Folders[i]
		staging := folder.There + stagingSuffix
		_, partial := os.Stat(folder.There + wholeSuffix)
		if whole = append(whole, partial == nil); !folder.PodLeads {
			_ = os.Remove(folder.There + wholeSuffix) // a new one has none
		}
		err := errors.Join(os.MkdirAll(folder.There, 0o755), Reset(staging))
		if err == nil && partial != nil {
			err = errors.Join(os.Chmod(folder.There, 0o755), os.Chown(folder.There, asked.Owner, asked.Owner))
		}
		if err != nil {
			return nil, err
		}
		tree, err := openTree(folder.There, staging, asked.Owner, leaving(folder))
		if err != nil {
			return nil, err
		}
		s.trees = append(s.trees, tree)
		go s.announce(tree)
	}
	return whole, nil
}

// leaving tells the folders that no checkpoint would hold, and so are not worth the service's disk.
func leaving(folder Folder) func(string) bool {
	slices.Sort(folder.Held)
	return func(name string) bool {
		if _, held := slices.BinarySearch(folder.Held, name); held {
			return false
		}
		return slices.Contains(folder.Own, path.Base(name)) || cachedir.Is(filepath.Join(folder.There, name))
	}
}

func (s *server) announce(tree *Tree) {
	var ticks <-chan time.Time
	if s.Deaf {
		ticks = time.Tick(deafPeriod)
	}
	for {
		select {
		case <-tree.feed.Ready():
		case <-ticks:
		case <-s.ended:
			return
		}
		if !s.told.Swap(true) && s.send(reply{News: true}, nil) != nil {
			return
		}
	}
}

// report keeps all changes for the next one if any tree fails.
func (s *server) report(thorough bool) (all [][]Change, err error) {
	s.told.Store(false)
	for _, tree := range s.trees {
		if err := tree.refresh(thorough); err != nil {
			return nil, err
		}
	}
	for _, tree := range s.trees {
		all = append(all, tree.report())
	}
	return all, nil
}

// markWhole flushes first, so that files which a node's crash has emptied do not pass for the sandbox's work.
func (s *server) markWhole() {
	for _, folder := range s.Folders {
		if !folder.ReadOnly {
			_ = flush(folder.There) // not every disk can
			_ = os.WriteFile(folder.There+wholeSuffix, nil, 0o600)
		}
	}
}
