package checkpoint

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"paddock/backend/api"
)

const (
	// MaxDiffSize is the size above which a file is not shown.
	MaxDiffSize  = 4 << 20
	contextLines = 3
	// The library finds about 100 edits at a go, and is run again on what it gave up on.
	maxDiffRuns = 200
)

// Diff shows a change in that shared folder line by line. Its sides are read from oldIn and newIn.
func Diff(folder string, change Change, oldIn, newIn *Folder) (api.Diff, error) {
	diff := api.Diff{Change: change.Describe(folder), Hunks: []api.Hunk{}}
	diff.OldMode, diff.OldSize = change.Old.facts()
	diff.NewMode, diff.NewSize = change.New.facts()
	if oldIn == newIn {
		newIn.DescribeGit(&diff.Change, change)
	}
	switch {
	case diff.Unprotected:
		diff.Note = "Checkpoints do not hold it, so its content cannot be shown."
		return diff, nil
	case diff.Type == api.EntryGit && (change.Old.Kind == Dir || change.New.Kind == Dir):
		diff.Note = "This is git's own record of commits, branches and settings. " +
			"It is restored only when you choose it, or when its history is lost."
		return diff, nil
	case diff.Type == api.EntryFolder:
		diff.Note = "This is a folder."
		return diff, nil
	case max(diff.OldSize, diff.NewSize) > MaxDiffSize:
		diff.Note = "Files over 4 MB are not shown."
		return diff, nil
	}
	var before, after bytes.Buffer
	if err := oldIn.readText(change.Old, &before); err != nil {
		return diff, err
	}
	if err := newIn.readText(change.New, &after); err != nil {
		return diff, err
	}
	old, oldIsText := decode(before.Bytes())
	now, newIsText := decode(after.Bytes())
	if !oldIsText || !newIsText {
		diff.Note = "This is a binary file."
		return diff, nil
	}
	diff.Hunks, diff.Lines = DiffText(old, now)
	switch kinds := map[Kind]string{File: "file", Link: "link", Dir: "folder"}; {
	case change.Old.Kind != None && change.New.Kind != None && change.Old.Kind != change.New.Kind:
		diff.Note = fmt.Sprintf("It was a %s, and is now a %s.", kinds[change.Old.Kind], kinds[change.New.Kind])
	case len(diff.Hunks) > 0:
	case diff.Change.Change != api.Modified:
		diff.Note = "The file is empty."
	case change.Old.Hash == change.New.Hash:
		diff.Note = "Only its mode has changed."
	default:
		diff.Note = "Only its encoding has changed."
	}
	return diff, nil
}

func (e Entry) facts() (mode string, size int64) {
	if e.Kind == File || e.Kind == Dir {
		mode = fmt.Sprintf("%03o", e.Mode)
	}
	if e.Kind != Dir {
		size = e.Size
	}
	return mode, size
}

func (f *Folder) readText(entry Entry, into *bytes.Buffer) error {
	if entry.Kind != File && entry.Kind != Link {
		return nil
	}
	return f.Read(entry, into)
}

// decode reads UTF-8, UTF-16 with its mark, and any other text as Windows-1252.
func decode(content []byte) (text string, isText bool) {
	var err error
	switch {
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}):
		content, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(content)
	case bytes.IndexByte(content, 0) < 0 && !utf8.Valid(content):
		content, err = charmap.Windows1252.NewDecoder().Bytes(content)
	}
	return string(content), err == nil && bytes.IndexByte(content, 0) < 0
}

func edits(old, now []string, runs *int) (found []lcs.Diff) {
	*runs++
	for _, edit := range lcs.DiffLines(old, now) {
		removed, added := edit.End-edit.Start, edit.ReplEnd-edit.ReplStart
		if *runs >= maxDiffRuns || removed == 0 || added == 0 || removed+added < 50 || removed+added == len(old)+len(now) {
			found = append(found, edit)
			continue
		}
		for _, inner := range edits(old[edit.Start:edit.End], now[edit.ReplStart:edit.ReplEnd], runs) {
			found = append(found, lcs.Diff{
				Start: edit.Start + inner.Start, End: edit.Start + inner.End, ReplStart: edit.ReplStart + inner.ReplStart,
				ReplEnd: edit.ReplStart + inner.ReplEnd,
			})
		}
	}
	return found
}

// DiffText compares two texts line by line.
func DiffText(oldText, newText string) ([]api.Hunk, *api.LineCount) {
	old, now := slices.Collect(strings.Lines(oldText)), slices.Collect(strings.Lines(newText))
	all, count := []api.Hunk{}, &api.LineCount{}
	emit := func(kind api.LineKind, oldNumber, newNumber int, line string) {
		text, ended := strings.CutSuffix(line, "\n")
		hunk := &all[len(all)-1]
		hunk.Lines = append(hunk.Lines, api.DiffLine{Kind: kind, Old: oldNumber, New: newNumber, Text: text, NoNewline: !ended})
	}
	shown, shift := 0, 0 // old lines dealt with; how far the new numbers are ahead
	same := func(until int) {
		for ; shown < until; shown++ {
			emit(api.LineSame, shown+1, shown+shift+1, old[shown])
		}
	}
	for _, edit := range edits(old, now, new(int)) {
		if len(all) == 0 || edit.Start-shown > 2*contextLines {
			if len(all) > 0 {
				same(shown + contextLines)
			}
			all, shown = append(all, api.Hunk{}), max(edit.Start-contextLines, 0)
		}
		same(edit.Start)
		for i := edit.Start; i < edit.End; i++ {
			emit(api.LineRemoved, i+1, 0, old[i])
		}
		for i := edit.ReplStart; i < edit.ReplEnd; i++ {
			emit(api.LineAdded, 0, i+1, now[i])
		}
		count.Removed += edit.End - edit.Start
		count.Added += edit.ReplEnd - edit.ReplStart
		shown, shift = edit.End, edit.ReplEnd-edit.End
	}
	if len(all) > 0 {
		same(min(shown+contextLines, len(old)))
	}
	return all, count
}
