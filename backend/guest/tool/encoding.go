//go:build unix

package tool

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// encoding is how a file stores its characters.
//
// Characters are converted one at a time, not with a stream decoder, because
// edit must know which bytes each came from.
type encoding int

const (
	// inUTF8 and inLatin1 decode alike: UTF-8 where that is valid, and else one
	// byte of Windows-1252, the superset of Latin-1. They differ in what they write.
	inUTF8 encoding = iota
	inLatin1
	inUTF16LE
	inUTF16BE
)

var utf8BOM = []byte("\xef\xbb\xbf")

// sniff tells UTF-16 from the byte encodings by a file's start, and returns
// the length of its byte order mark.
func sniff(start []byte) (enc encoding, bomBytes int) {
	switch {
	case bytes.HasPrefix(start, utf8BOM):
		return inUTF8, len(utf8BOM)
	case bytes.HasPrefix(start, []byte{0xff, 0xfe}):
		return inUTF16LE, 2
	case bytes.HasPrefix(start, []byte{0xfe, 0xff}):
		return inUTF16BE, 2
	}
	sample := start[:min(len(start), 512)]
	if bytes.IndexByte(sample, 0) >= 0 {
		for _, enc := range []encoding{inUTF16LE, inUTF16BE} {
			if enc.readsAsText(sample) {
				return enc, 0
			}
		}
	}
	return inUTF8, 0
}

// readsAsText recognises UTF-16 without a mark: mostly ASCII, no control codes.
func (e encoding) readsAsText(sample []byte) bool {
	if len(sample)%2 != 0 {
		return false
	}
	ascii := 0
	for i := 0; i < len(sample); i += 2 {
		unit := e.unit(sample[i:])
		if unit < ' ' && unit != '\t' && unit != '\n' && unit != '\r' {
			return false
		}
		if unit < utf8.RuneSelf {
			ascii++
		}
	}
	return ascii > len(sample)/4
}

// mostlyLatin1 reports whether stray bytes outnumber UTF-8 sequences.
func mostlyLatin1(raw []byte) bool {
	if utf8.Valid(raw) {
		return false
	}
	balance := 0
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if size > 1 {
			balance--
		} else if r == utf8.RuneError {
			balance++
		}
		raw = raw[size:]
	}
	return balance > 0
}

func (e encoding) isUTF16() bool { return e == inUTF16LE || e == inUTF16BE }

func (e encoding) unit(raw []byte) rune {
	if e == inUTF16LE {
		return rune(binary.LittleEndian.Uint16(raw))
	}
	return rune(binary.BigEndian.Uint16(raw))
}

// next decodes the first character of raw, which is not empty.
func (e encoding) next(raw []byte) (r rune, size int) {
	if e.isUTF16() {
		return e.nextUTF16(raw)
	}
	if r, size = utf8.DecodeRune(raw); r != utf8.RuneError || size > 1 {
		return r, size
	}
	if r = charmap.Windows1252.DecodeByte(raw[0]); r == utf8.RuneError {
		r = rune(raw[0]) // one of the five bytes that only Latin-1 defines
	}
	return r, 1
}

func (e encoding) nextUTF16(raw []byte) (r rune, size int) {
	if len(raw) < 2 {
		return utf8.RuneError, 1
	}
	if r = e.unit(raw); !utf16.IsSurrogate(r) {
		return r, 2
	}
	if len(raw) >= 4 {
		if r = utf16.DecodeRune(r, e.unit(raw[2:])); r != utf8.RuneError {
			return r, 4
		}
	}
	return utf8.RuneError, 2
}

// decode returns raw as valid UTF-8, which may be raw itself.
func (e encoding) decode(raw []byte) []byte {
	if !e.isUTF16() && utf8.Valid(raw) {
		return raw
	}
	text := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		r, size := e.next(raw)
		text, raw = utf8.AppendRune(text, r), raw[size:]
	}
	return text
}

// appendRune encodes r, and reports whether the encoding has it.
func (e encoding) appendRune(raw []byte, r rune) ([]byte, bool) {
	switch e {
	case inUTF8:
		return utf8.AppendRune(raw, r), true
	case inLatin1:
		if r <= 0xff {
			return append(raw, byte(r)), true
		}
		b, ok := charmap.Windows1252.EncodeRune(r)
		return append(raw, b), ok
	}
	var order binary.AppendByteOrder = binary.LittleEndian
	if e == inUTF16BE {
		order = binary.BigEndian
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		raw = order.AppendUint16(raw, unit)
	}
	return raw, true
}
