//go:build unix

package tool

import (
	"bytes"

	"paddock/backend/api"
)

// document is a text file, both as it is stored and as it reads.
type document struct {
	raw      []byte
	bomBytes int
	encoding encoding
	text     []byte // UTF-8 without the mark; line ends are as stored
}

func parseDocument(shown string, raw []byte) (document, error) {
	d := document{raw: raw}
	d.encoding, d.bomBytes = sniff(raw)
	binary := !d.encoding.isUTF16() && bytes.IndexByte(raw, 0) >= 0
	if !binary {
		d.text = d.encoding.decode(raw[d.bomBytes:])
		binary = d.encoding.isUTF16() && bytes.IndexByte(d.text, 0) >= 0
	}
	if binary {
		return document{}, api.Errorf(api.CodeInvalid, "%s is a binary file: it holds NUL bytes.", shown).
			Then("Use exec with a program that understands it.")
	}
	if d.encoding == inUTF8 && d.bomBytes == 0 && mostlyLatin1(raw) {
		d.encoding = inLatin1
	}
	return d, nil
}

// lineBreak is the byte that ends the lines of text. A lone CR counts only
// where there is no LF at all, as in files from classic Mac OS.
func lineBreak(text []byte) byte {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}
