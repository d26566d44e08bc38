package transfer

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
)

const (
	maxCommits = 1000
	maxLogged  = 20_000
	maxList    = 64 << 20
	maxPack    = 20 << 30
)

//go:embed inside.sh
var script string

//go:embed send.sh
var sendScript string

// Run runs a program inside the sandbox, in the copy. All that it writes is the agent's word.
type Run func(ctx context.Context, input io.Reader, output io.Writer, argv ...string) error

// Script runs a shell script with those arguments.
func (run Run) Script(ctx context.Context, script string, input io.Reader, output io.Writer, args ...string) error {
	// A checkout on Windows may have given it other line ends.
	return run(ctx, input, output, append([]string{"sh", "-c", strings.ReplaceAll(script, "\r", ""), "sh"}, args...)...)
}

func (run Run) lines(ctx context.Context, input io.Reader, args ...string) ([]string, error) {
	var text bytes.Buffer
	err := run.Script(ctx, script, input, bounded.Writer(&text, maxList, errors.New("their list is over 64 MB")), args...)
	return strings.Split(strings.ToValidUTF8(text.String(), "?"), "\n"), err
}

// Inventory is all that holds work in one repository of a copy.
type Inventory struct {
	// Tips has the branch that is checked out first, then the other branches, and the tags last.
	Tips []Tip
	// Shallow are the commits whose parents a shallow clone lacks.
	Shallow []string
}

// List takes the inventory of a git folder, whose path is relative to the copy.
func (run Run) List(ctx context.Context, gitFolder string) (found Inventory, err error) {
	lines, err := run.lines(ctx, nil, "list", gitFolder)
	var current string
	var hosted []string
	for _, line := range lines {
		switch fields := strings.Fields(line); {
		case len(fields) < 3:
		case fields[0] == "current":
			current = fields[2]
		case fields[0] == "setting" && len(fields) > 3 && isHosted(fields[3]):
			hosted = append(hosted, "refs/remotes/"+strings.TrimSuffix(strings.TrimPrefix(fields[2], "remote."), ".url")+"/")
		case slices.ContainsFunc(fields[3:], func(id string) bool { return !IsID(id) }) || !IsID(fields[1]):
		case fields[0] == "shallow":
			found.Shallow = append(found.Shallow, fields[1])
		default:
			found.Tips = append(found.Tips, newTip(fields[0], fields[1], fields[2], fields[3:]))
		}
	}
	// What was fetched from another machine is still there.
	hosted = append(hosted, "refs/prefetch/")
	found.Tips = slices.DeleteFunc(found.Tips, func(tip Tip) bool {
		return slices.ContainsFunc(hosted, func(prefix string) bool { return strings.HasPrefix(tip.Ref, prefix) })
	})
	slices.SortStableFunc(found.Tips, func(a, b Tip) int { return a.rank(current) - b.rank(current) })
	return found, err
}

// isHosted reports whether a remote's address names another machine.
func isHosted(address string) bool {
	before, _, found := strings.Cut(address, ":")
	return found && before != "file" && !strings.Contains(before, "/") &&
		!strings.Contains(address, "localhost") && !strings.Contains(address, "127.0.0.1")
}

// Log holds the commits that lead to some tips, and to none of those known.
type Log struct {
	commits map[string]logged
	// cut says that there are more than it holds.
	cut bool
}

type logged struct {
	order   int
	subject string
	parents []string
}

// Log reads the newest commits that lead to the tips and to none of those known.
func (run Run) Log(ctx context.Context, gitFolder string, tips []Tip, known []string) (log Log, err error) {
	var wanted []string
	for _, tip := range tips {
		if !tip.made {
			wanted = append(wanted, tip.ID)
		}
	}
	if len(wanted) == 0 {
		return log, nil
	}
	lines, err := run.lines(ctx, revisions(wanted, known), "log", gitFolder, fmt.Sprint(maxLogged))
	log.commits = map[string]logged{}
	for i, line := range lines {
		names, subject, _ := strings.Cut(line, "\t")
		if ids := strings.Fields(names); len(ids) > 0 && IsID(ids[0]) && len(log.commits) < maxLogged {
			log.commits[ids[0]] = logged{i, fmt.Sprintf("%.200s", strings.TrimRight(subject, " ")), ids[1:]}
		}
	}
	log.cut = len(log.commits) == maxLogged
	return log, err
}

// Of lists a tip's commits, newest first. It leaves out those in seen, and adds to that all that it reaches.
func (l Log) Of(tip Tip, seen map[string]bool) []api.Commit {
	if tip.made {
		return []api.Commit{{ID: tip.ID, Subject: tip.Describe()}}
	}
	if _, held := l.commits[tip.target]; !held && l.cut {
		return []api.Commit{{ID: tip.target, Subject: "(too many commits to list)"}}
	}
	commits := []api.Commit{}
	for next := []string{tip.target}; len(next) > 0; next = next[1:] {
		if commit, held := l.commits[next[0]]; held && !seen[next[0]] {
			seen[next[0]], next = true, append(next, commit.parents...)
			commits = append(commits, api.Commit{ID: next[0], Subject: commit.subject})
		}
	}
	if len(commits) > 1 {
		slices.SortFunc(commits[1:], func(a, b api.Commit) int { return l.commits[a.ID].order - l.commits[b.ID].order })
	}
	return commits[:min(len(commits), maxCommits)]
}

func (run Run) pack(ctx context.Context, gitFolder string, wanted, known []string, to io.Writer) error {
	to = bounded.Writer(to, maxPack, errors.New("they take over 20 GB"))
	return run.Script(ctx, script, revisions(wanted, known), to, "pack", gitFolder)
}
