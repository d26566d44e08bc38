//go:build unix

package tool

import (
	"bytes"
	"cmp"
	"context"

	"paddock/backend/api"
)

// Edit replaces text in a file. Any line end in the arguments stands for any
// in the file, and every byte outside the change survives.
func (ws Workspace) Edit(ctx context.Context, args api.EditArgs) (api.WriteResult, error) {
	if args.OldText == "" {
		return api.WriteResult{}, api.Errorf(api.CodeInvalid, "old_text is empty.").
			Then("Give the text to replace, or use write for a new file.")
	}
	p, err := ws.locate(args.Path, writeFile)
	err = cmp.Or(checkCancelled(ctx),
		checkText("old_text", args.OldText, maxFileBytes), checkText("new_text", args.NewText, maxFileBytes), err)
	if err != nil {
		return api.WriteResult{}, err
	}
	if err := editFile(p, args); err != nil {
		return api.WriteResult{}, fileError(p.shown, err)
	}
	return api.WriteResult{Success: true, Path: p.shown}, nil
}

func editFile(p place, args api.EditArgs) error {
	defer p.lock()()
	parent, name, err := p.openParent(false)
	if err != nil {
		return err
	}
	defer parent.Close()
	raw, err := loadFrom(parent, name, p.shown)
	if err != nil {
		return err
	}
	edited, err := editBytes(p.shown, raw, args)
	if err != nil {
		return err
	}
	return replace(parent, name, p.shown, edited)
}

func editBytes(shown string, raw []byte, args api.EditArgs) ([]byte, error) {
	doc, err := parseDocument(shown, raw)
	if err != nil {
		return nil, err
	}
	end := lineBreak(doc.text)
	text := withLF(doc.text, end)
	oldText, newText := withLF([]byte(args.OldText), end), withLF([]byte(args.NewText), end)
	if err := checkOccurrences(shown, text, oldText, args.ReplaceAll); err != nil {
		return nil, err
	}
	if bytes.Equal(oldText, newText) {
		return nil, api.Errorf(api.CodeInvalid, "old_text and new_text are the same, line ends aside.").
			Then("Change new_text, or use write to change the line ends.")
	}

	// What the two texts share at either end is left as it is stored.
	prefix, suffix := sharedEnds(oldText, newText)
	insertion := string(newText[prefix : len(newText)-suffix])
	s := newSplicer(doc, shown)
	for from := 0; ; {
		i := bytes.Index(text[from:], oldText)
		if i < 0 {
			return s.finish()
		}
		start := from + i
		from = start + len(oldText)
		if err := s.splice(start+prefix, from-suffix, insertion); err != nil {
			return nil, err
		}
	}
}

// withLF turns every line end into LF. end is the file's lineBreak.
func withLF(text []byte, end byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if end == '\r' {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text
}

func checkOccurrences(shown string, text, oldText []byte, many bool) error {
	first := bytes.Index(text, oldText)
	if first < 0 {
		return api.Errorf(api.CodeInvalid, "old_text was not found in %s.", shown).
			Then("Read the file again and copy the text exactly, with its indentation.")
	}
	if many {
		return nil
	}
	// An overlapping occurrence is just as ambiguous, though Count misses it.
	gap := bytes.Index(text[first+1:], oldText)
	if gap < 0 {
		return nil
	}
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	return api.Errorf(api.CodeConflict, "old_text occurs %d times in %s, first on lines %d and %d.",
		max(2, bytes.Count(text, oldText)), shown, lineAt(first), lineAt(first+1+gap)).
		Then("Add surrounding text to make it unique, or set replace_all.")
}
