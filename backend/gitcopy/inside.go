package gitcopy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"paddock/backend/api"
)

const (
	maxCommits = 1000
	maxLog     = 8 << 20
	maxBundle  = 2 << 30
	stash      = "refs/stash"
)

// Run runs a program inside the sandbox, in the copy. All that it writes is the agent's word.
type Run func(ctx context.Context, input io.Reader, output io.Writer, argv ...string) error

func (run Run) git(ctx context.Context, input io.Reader, output io.Writer, args ...string) error {
	return run(ctx, input, output, append([]string{"git", "--git-dir=.git", "--no-replace-objects"}, args...)...)
}

// Tip is the end of a line of work.
type Tip struct{ Ref, ID string }

// Name is what the agent knows it as.
func (t Tip) Name() string {
	if t.Ref == head {
		return "detached"
	}
	return strings.TrimPrefix(strings.TrimPrefix(t.Ref, heads), "refs/")
}

// Tips picks from refs the branches, the stash and a detached HEAD, one for each commit.
func Tips(refs map[string]string) (tips []Tip) {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		wanted := strings.HasPrefix(name, heads) && !strings.ContainsAny(name, " \r\n") || name == stash
		if id := refs[name]; wanted && !seen[id] {
			seen[id], tips = true, append(tips, Tip{name, id})
		}
	}
	if id := refs[head]; id != "" && !seen[id] {
		tips = append(tips, Tip{head, id})
	}
	return tips
}

// Log lists the newest commits that lead to a tip and to none of those known.
func (run Run) Log(ctx context.Context, tip string, known []string) (commits []api.Commit, err error) {
	var log bytes.Buffer
	err = run.git(ctx, revisions(nil, known), &bounded{&log, maxLog, errors.New("their list is over 8 MB")},
		"rev-list", fmt.Sprint("--max-count=", maxCommits), "--format=%H %s", tip, "--ignore-missing", "--stdin")
	for line := range strings.Lines(log.String()) {
		if id, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); objectID.MatchString(id) && len(commits) < maxCommits {
			commits = append(commits, api.Commit{ID: id, Subject: fmt.Sprintf("%.200s", strings.ToValidUTF8(subject, "?"))})
		}
	}
	return commits, err
}

func (run Run) bundle(ctx context.Context, ref string, known []string, to io.Writer) error {
	return run.git(ctx, revisions(nil, known), &bounded{to, maxBundle, errors.New("they take over 2 GB")},
		"bundle", "create", "-", ref, "--ignore-missing", "--stdin")
}

// bounded fails once more than room is written.
type bounded struct {
	to      io.Writer
	room    int64
	tooMuch error
}

func (b *bounded) Write(data []byte) (int, error) {
	if b.room -= int64(len(data)); b.room < 0 {
		return 0, b.tooMuch
	}
	return b.to.Write(data)
}
