package task

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/bounded"
)

const (
	// What runs inside is the agent's, and need never end.
	insideTimeout = 5 * time.Minute
	maxAnswer     = 64 << 20
	maxConflicts  = 100
)

//go:embed inside.sh
var script string

var errSenseless = errors.New("its answer makes no sense")

// inside is a task's repository in its sandbox. All that it says is the agent's word.
type inside struct {
	copies.TaskCopy
	base string
}

func (in inside) failed(err error) error {
	if _, worded := errors.AsType[*api.Error](err); err == nil || worded || errors.Is(err, context.Canceled) {
		return err
	}
	return api.Errorf(api.CodeUnavailable, "Git failed in the task %s (%v).", in.Sandbox, err).
		Then("See what `paddock exec %s -- git status` says, and try again.", in.Sandbox)
}

func (in inside) script(ctx context.Context, run transfer.Run, answer *bytes.Buffer, input, mode string, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, insideTimeout)
	defer cancel()
	answer.Reset()
	return run.Script(ctx, script, strings.NewReader(input), bounded.Writer(answer, maxAnswer, errors.New("its answer is over 64 MB")),
		append([]string{mode, transfer.SentRefs + in.base, in.Task.Start}, args...)...)
}

func (in inside) read(ctx context.Context, mode string, args ...string) (*bytes.Buffer, error) {
	answer := new(bytes.Buffer)
	return answer, in.failed(in.Inside(ctx, false, func(run transfer.Run) error { return in.script(ctx, run, answer, "", mode, args...) }))
}

func (in inside) write(ctx context.Context, input, mode string, args ...string) (*bytes.Buffer, error) {
	answer := new(bytes.Buffer)
	return answer, in.failed(in.Alter(ctx, func(run transfer.Run) error { return in.script(ctx, run, answer, input, mode, args...) }))
}

// next takes a record off an answer. It is empty at the end of a list.
func next(answer *bytes.Buffer) string {
	record, _ := answer.ReadString(0) // the end of the answer ends any list
	return strings.TrimSuffix(record, "\x00")
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // a binary file has a dash for its lines
	return max(n, 0)
}

func readConflicts(answer *bytes.Buffer) (paths []string) {
	for record := next(answer); record != ""; record = next(answer) {
		if _, path, _ := strings.Cut(record, "\t"); len(paths) < maxConflicts {
			paths = slices.Compact(append(paths, checkpoint.Spell(fmt.Sprintf("%.1000s", path))))
		}
	}
	return paths
}

// advance runs a mode that commits, and returns its result or else the files that are in conflict.
func (in inside) advance(ctx context.Context, message, mode, argument string) (result string, conflicts []string, err error) {
	answer, err := in.write(ctx, message, mode, argument)
	if err != nil {
		return "", nil, err
	}
	switch next(answer) {
	case "done":
		return next(answer), nil, nil
	case "conflicts":
		if conflicts = readConflicts(answer); len(conflicts) > 0 {
			return "", conflicts, nil
		}
	case "rebase":
		return "", nil, api.Errorf(api.CodeConflict, "A rebase is unfinished in the task %s.", in.Sandbox).
			Then("Have its agent finish it, or run `paddock exec %s -- git rebase --abort`.", in.Sandbox)
	case "changed":
		return "", nil, errChanged(in.Sandbox)
	}
	return "", nil, in.failed(errSenseless)
}

func errChanged(name string) error {
	return api.Errorf(api.CodeConflict, "The files of %s have changed since they were listed, so nothing has landed.", name).
		Then("Review them again.")
}

// look compares all files, committed or not, with the base.
func (in inside) look(ctx context.Context) (counts api.TaskCounts, review api.Review, err error) {
	answer, err := in.read(ctx, "look")
	if err != nil {
		return counts, review, err
	}
	if counts.Tree = next(answer); !transfer.IsID(counts.Tree) {
		return counts, review, in.failed(errSenseless)
	}
	counts.Uncommitted = next(answer) != counts.Tree
	counts.Ahead = number(next(answer))
	counts.Behind = number(next(answer))
	review = api.Review{Commits: []api.Commit{}}
	for record := next(answer); record != ""; record = next(answer) {
		id, subject, _ := strings.Cut(strings.ToValidUTF8(record, "?"), " ")
		review.Commits = append(review.Commits, api.Commit{ID: fmt.Sprintf("%.64s", id), Subject: fmt.Sprintf("%.200s", subject)})
	}
	counts.Conflicts = readConflicts(answer)
	files, edits := readFiles(answer, in.Folder)
	review.Hash = counts.Tree + "-" + digest(edits)
	for _, file := range files {
		if file.Lines != nil {
			counts.Lines.Added += file.Lines.Added
			counts.Lines.Removed += file.Lines.Removed
		}
	}
	counts.Files, review.More = len(files), max(len(files)-api.MaxReviewed, 0)
	review.Files = files[:len(files)-review.More]
	return counts, review, nil
}

// readFiles takes git's raw list, which its count of lines follows in the same order.
func readFiles(answer *bytes.Buffer, folder string) ([]api.ReviewedFile, map[string]transfer.Edit) {
	entry := func(mode string) checkpoint.Entry {
		bits, _ := strconv.ParseUint(strings.TrimPrefix(mode, ":"), 8, 32) // all zeros where there is no file
		kinds := map[uint64]checkpoint.Kind{0o10: checkpoint.File, 0o12: checkpoint.Link, 0o16: checkpoint.Dir}
		return checkpoint.Entry{Kind: kinds[bits>>12], Mode: uint16(bits & 0o777)}
	}
	files, edits, counted := []api.ReviewedFile{}, map[string]transfer.Edit{}, 0
	for record := next(answer); record != ""; record = next(answer) {
		if facts := strings.Fields(record); record[0] == ':' && len(facts) == 5 {
			file, edit, path := api.ReviewedFile{Hash: hashOf(facts[2], facts[3], facts[1])}, transfer.ReadEdit(facts), next(answer)
			if facts[4][0] == 'R' {
				file.From, edits[path] = checkpoint.Spell(path), transfer.Edit{Old: edit.Old}
				path, edit.Old = next(answer), ""
			}
			edits[path] = edit
			file.Change = checkpoint.Change{Path: path, Old: entry(facts[0]), New: entry(facts[1])}.Describe(folder)
			files = append(files, file)
		} else if lines := strings.SplitN(record, "\t", 3); len(lines) == 3 && counted < len(files) {
			if lines[2] == "" { // a rename's two paths follow
				next(answer)
				next(answer)
			}
			if lines[0] != "-" {
				files[counted].Lines = &api.LineCount{Added: number(lines[0]), Removed: number(lines[1])}
			}
			counted++
		}
	}
	return files, edits
}

// sides returns a file as the base has it and as it is now. Given its listed hash, it returns no other content.
func (in inside) sides(ctx context.Context, before, after, hash string) (api.FileSides, error) {
	answer, err := in.read(ctx, "sides", before, after, strconv.Itoa(checkpoint.MaxDiffSize))
	if err != nil {
		return api.FileSides{}, err
	}
	var found [2]*api.FileSide
	ids := strings.Split(hash+"-", "-")
	for i, name := range []string{before, after} {
		listed := strings.Trim(ids[i], "0") == ""
		switch size, err := strconv.ParseInt(next(answer), 10, 64); {
		case err != nil:
			return api.FileSides{}, in.failed(errSenseless)
		case size > checkpoint.MaxDiffSize:
			found[i], listed = checkpoint.SideOf(name, size, nil), true
		case size >= 0:
			content := answer.Next(int(size))
			found[i], listed = checkpoint.SideOf(name, size, content), transfer.IsBlob(ids[i], content)
		}
		if hash != "" && !listed {
			return api.FileSides{}, api.Errorf(api.CodeConflict, "%.200s has changed since it was listed.", after).Then("List the files again.")
		}
	}
	if found[0] == nil && found[1] == nil {
		return api.FileSides{}, api.Errorf(api.CodeNotFound, "The task has no file %.200q.", after).Then("List its files again.")
	}
	sides, _ := checkpoint.Sides(found[0], found[1])
	return sides, nil
}
