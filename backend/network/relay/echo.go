package relay

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// longestSpelling is the length of the longest text in spellings.
const longestSpelling = len(`\\u002b`)

// spellings lists how a host may write each character when it echoes a key: as it is, or escaped for JSON, a URL or HTML.
// Letters and digits have none, as no ordinary encoder escapes them. Hexadecimal digits match in either case.
var spellings = func() (all [256][][]byte) {
	special := map[byte]string{
		'/': `\/ \\/ \\\/ &sol;`, '"': `\" \\\" &quot;`, '\\': `\\ \\\\`, '\'': `\' &apos;`,
		' ': `+`, '&': `&amp;`, '<': `&lt;`, '>': `&gt;`,
	}
	for c := byte(' '); c <= '~'; c++ {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' {
			continue
		}
		escapes := fmt.Sprintf(`\u%04x \\u%04[1]x \x%02[1]x %%%02[1]x %%25%02[1]x &#%[1]d; &#0%[1]d; &#x%[1]x; `, c) + special[c]
		all[c] = append(bytes.Fields([]byte(escapes)), []byte{c})
	}
	return all
}()

// match returns the length of the key's longest spelling that text starts with, or 0.
// It is open if text ends inside a spelling, so that what follows may complete it.
func (s swap) match(text []byte) (length int, open bool) {
	// Without its padding a key is as good as with it.
	needed := max(len(strings.TrimRight(s.real, "=")), len(s.real)-2)
	ends, next := append(make([]int, 0, 4), 0), make([]int, 0, 4)
	for i := 0; i < len(s.real) && len(ends) > 0; i++ {
		next = next[:0]
		for _, at := range ends {
			rest := text[at:]
			if open = open || len(rest) == 0; len(rest) > 0 && rest[0] == s.real[i] && spellings[s.real[i]] == nil {
				next = append(next, at+1)
			}
			for _, spelling := range spellings[s.real[i]] {
				switch n := min(len(spelling), len(rest)); {
				case !bytes.EqualFold(rest[:n], spelling[:n]):
				case n < len(spelling):
					open = true
				case !slices.Contains(next, at+n):
					next = append(next, at+n)
				}
			}
		}
		if ends, next = next, ends; i+1 >= needed && len(ends) > 0 {
			length = slices.Max(ends)
		}
	}
	return length, open
}

// earliest is the first place in text where a spelling of the key could start. Every spelling holds the key's
// longest run of letters and digits, so one search for that rules out all but the end of most texts.
func (s swap) earliest(text []byte) int {
	longest, from, reach := "", 0, len(s.real)
	for i := range len(s.real) {
		if spellings[s.real[i]] != nil {
			from, reach = i+1, reach+longestSpelling-1
		} else if i+1-from > len(longest) {
			longest = s.real[from : i+1]
		}
	}
	at := bytes.Index(text, []byte(longest))
	if at < 0 {
		at = len(text)
	}
	return max(0, at-reach)
}

// echo is a stretch of text that spells a key. One that is open may go on after the text's end, and may be empty so far.
type echo struct {
	from, to int
	shown    string
	open     bool
}

// echoes yields the echoes in text, from left to right.
func (k keyring) echoes(text []byte) iter.Seq[echo] {
	return func(yield func(echo) bool) {
		at := len(text)
		for _, key := range k {
			at = min(at, key.earliest(text))
		}
		for at < len(text) {
			found := echo{from: at, to: at}
			for _, key := range k {
				if first := key.real[0]; text[at] != first && spellings[first] == nil {
					continue
				}
				length, open := key.match(text[at:])
				if found.open = found.open || open; at+length > found.to {
					found.to, found.shown = at+length, key.shown
				}
			}
			if (found.to > at || found.open) && !yield(found) {
				return
			}
			at = max(at+1, found.to)
		}
	}
}

// replace puts the placeholders in place of the keys. If more text follows, it holds back an end that may be the start of a key.
func (k keyring) replace(text []byte, more bool) (masked, held []byte) {
	done, end := 0, len(text)
	for found := range k.echoes(text) {
		if found.open && more {
			end = found.from
			break
		}
		if found.to > found.from {
			masked, done = append(append(masked, text[done:found.from]...), found.shown...), found.to
		}
	}
	if done == 0 {
		return text[:end], text[end:]
	}
	return append(masked, text[done:end]...), text[end:]
}

// mask takes the keys out of a whole text.
func (k keyring) mask(text string) string {
	masked, _ := k.replace([]byte(text), false)
	return string(masked)
}
