//go:build unix

package tool

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"paddock/backend/api"
	"paddock/backend/internal/ignore"
)

const (
	maxGrepWorkers = 8
	// batchFiles is large enough that handing a batch over costs next to nothing.
	batchFiles = 32
	// queuedBatches bounds the folders that are held open for the workers.
	queuedBatches = 64
)

// Grep finds the lines that match a regular expression, sorted by path and
// line. It skips binary files, symlinks and what git ignores. Cwd may name a file.
func (ws Workspace) Grep(ctx context.Context, args api.GrepArgs) (api.GrepResult, error) {
	pattern, err := compileLinePattern(args.Pattern)
	err = cmp.Or(err, checkGlob(args.Include),
		checkRange("maxResults", args.MaxResults, maxResults), checkRange("contextLines", args.ContextLines, maxContextLines))
	if err != nil {
		return api.GrepResult{}, err
	}
	p, err := ws.locate(args.Cwd, searchTree)
	if err != nil {
		return api.GrepResult{}, err
	}
	start, onlyFile, err := p.openFolder()
	if err != nil {
		return api.GrepResult{}, fileError(p.shown, err)
	}
	defer start.release()

	walk := &grepWalk{
		workspace: ws,
		include:   args.Include,
		batches:   make(chan batch, queuedBatches),
		found:     newCollector(cmp.Or(args.MaxResults, defaultMatches)),
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxGrepWorkers) {
		workers.Go(func() { walk.work(ctx, newScanner(pattern, args.ContextLines, walk.found.limit)) })
	}
	if onlyFile != "" {
		walk.send(start, []string{onlyFile})
	} else {
		walk.visit(ctx, start, ws.ignoresAbove(p))
	}
	close(walk.batches)
	workers.Wait()
	return walk.found.result(), checkCancelled(ctx)
}

// batch is a run of files in one folder. Batches are numbered in path order.
type batch struct {
	number int
	dir    *folder
	names  []string
}

type grepWalk struct {
	workspace Workspace
	include   string
	batches   chan batch
	sent      int
	found     *collector
}

func (w *grepWalk) visit(ctx context.Context, dir *folder, ignored *ignore.List) {
	entries := dir.list()
	ignored = w.workspace.ignoresIn(dir, entries, ignored)
	var names []string
	for _, entry := range entries {
		if !w.found.needs(w.sent) || ctx.Err() != nil {
			return
		}
		name := entry.Name()
		switch {
		case name == ".git" || ignored.Ignores(dir.path, name, entry.IsDir()):
		case entry.IsDir():
			w.send(dir, names)
			names = nil
			if child := dir.enter(name); child != nil {
				w.visit(ctx, child, ignored)
				child.release()
			}
		case entry.Type().IsRegular() && (w.include == "" || filterMatches(w.include, dir.prefix+name)):
			if names = append(names, name); len(names) == batchFiles {
				w.send(dir, names)
				names = nil
			}
		}
	}
	w.send(dir, names)
}

func (w *grepWalk) send(dir *folder, names []string) {
	if len(names) > 0 {
		dir.retain()
		w.batches <- batch{number: w.sent, dir: dir, names: names}
		w.sent++
	}
}

func (w *grepWalk) work(ctx context.Context, s *scanner) {
	for job := range w.batches {
		s.found = matchList{}
		for _, name := range job.names {
			if s.found.exceeds(s.limit) || !w.found.needs(job.number) || ctx.Err() != nil {
				break
			}
			s.scanFile(ctx, job.dir, name)
		}
		job.dir.release()
		w.found.add(job.number, s.found)
	}
}
