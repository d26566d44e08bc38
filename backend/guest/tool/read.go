//go:build unix

package tool

import (
	"bytes"
	"cmp"
	"context"

	"paddock/backend/api"
)

// Read returns a text file, or some of its lines, as UTF-8 with the line ends
// that it has.
func (ws Workspace) Read(ctx context.Context, args api.ReadArgs) (api.ReadResult, error) {
	if args.Offset < 0 || args.Limit < 0 {
		return api.ReadResult{}, api.Errorf(api.CodeInvalid, "offset and limit cannot be negative.").
			Then("Count lines from 0, or leave them out.")
	}
	p, err := ws.locate(args.Path, readFile)
	if err = cmp.Or(checkCancelled(ctx), err); err != nil {
		return api.ReadResult{}, err
	}
	raw, err := p.load()
	if err != nil {
		return api.ReadResult{}, fileError(p.shown, err)
	}
	doc, err := parseDocument(p.shown, raw)
	if err != nil {
		return api.ReadResult{}, err
	}

	end := lineBreak(doc.text)
	text := doc.text[lengthOfLines(doc.text, end, args.Offset):]
	if args.Limit > 0 {
		text = text[:lengthOfLines(text, end, args.Limit)]
	}
	if jsonLength(text) > maxReadJSONBytes {
		return api.ReadResult{}, api.Errorf(api.CodeTooLarge, "The text of %s is too large to return at once.", p.shown).
			Then("Read it in parts with offset and limit.")
	}
	return api.ReadResult{Path: p.shown, Content: string(text)}, nil
}

// lengthOfLines returns how many bytes the first count lines take.
func lengthOfLines(text []byte, end byte, count int) int {
	length := 0
	for range count {
		i := bytes.IndexByte(text[length:], end)
		if i < 0 {
			return len(text)
		}
		length += i + 1
	}
	return length
}

// jsonLength is an upper bound for the length of text as a JSON string.
func jsonLength(text []byte) int {
	length := len(text)
	for _, c := range text {
		switch {
		case c == '"', c == '\\', c == '\n', c == '\r', c == '\t':
			length++
		case c < ' ', c == '<', c == '>', c == '&':
			length += len(`\u0000`) - 1
		case c == 0xe2: // may start U+2028 or U+2029, which are escaped too
			length += len(`\u2028`) - 3
		}
	}
	return length
}
