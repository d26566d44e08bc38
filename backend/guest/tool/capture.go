//go:build unix

package tool

import (
	"fmt"
	"unicode/utf8"

	"paddock/backend/text/ansi"
)

const (
	headChars = maxOutputChars / 5
	tailChars = maxOutputChars - headChars
	// Characters are counted only at the end, so room is kept for the widest,
	// and in the tail for a broken one at its start.
	headBytes = headChars * utf8.UTFMax
	tailBytes = (tailChars + 1) * utf8.UTFMax
)

// capture takes one output stream of a command, and keeps its start and end.
type capture struct {
	feed     *liveFeed
	stripper ansi.Stripper
	partial  []byte // the start of a character, held back from feed

	kept    []byte // the head, then the tail
	dropped int64  // bytes that were between them
}

func (c *capture) Write(chunk []byte) (int, error) {
	text := c.stripper.Strip(chunk)
	// Letting the tail grow to twice its size makes moving it rare.
	if len(c.kept) > headBytes+2*tailBytes {
		excess := len(c.kept) - headBytes - tailBytes
		c.kept = append(c.kept[:headBytes], c.kept[headBytes+excess:]...)
		c.dropped += int64(excess)
	}
	c.kept = append(c.kept, text...)

	// The streams are mixed in feed, so it gets whole characters only.
	fresh := c.kept[len(c.kept)-len(text)-len(c.partial):]
	whole := lengthOfWholeRunes(fresh)
	c.feed.add(fresh[:whole])
	c.partial = append(c.partial[:0], fresh[whole:]...)
	return len(chunk), nil
}

// finish returns the stream as valid UTF-8, with a marker where it was cut.
func (c *capture) finish() (text string, truncated bool) {
	c.feed.add(c.partial)
	if c.dropped == 0 && utf8.RuneCount(c.kept) <= maxOutputChars {
		return string(inUTF8.decode(c.kept)), false
	}
	headEnd, tailStart := 0, len(c.kept)
	for range headChars {
		_, size := utf8.DecodeRune(c.kept[headEnd:])
		headEnd += size
	}
	for range tailChars {
		_, size := utf8.DecodeLastRune(c.kept[:tailStart])
		tailStart -= size
	}
	return fmt.Sprintf("%s\n[... truncated: %d bytes left out ...]\n%s",
		inUTF8.decode(c.kept[:headEnd]), c.dropped+int64(tailStart-headEnd), inUTF8.decode(c.kept[tailStart:])), true
}

// lengthOfWholeRunes is the length of text without an unfinished last character.
func lengthOfWholeRunes(text []byte) int {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

// runeStartFrom moves an offset that falls inside a character past its end.
func runeStartFrom(text []byte, offset int) int {
	for limit := min(len(text), offset+utf8.UTFMax-1); offset < limit && !utf8.RuneStart(text[offset]); {
		offset++
	}
	return offset
}
