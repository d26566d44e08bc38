//go:build unix

package tool

import (
	"bytes"
	"math"
	"strings"
)

// commonBytes lists bytes roughly by how often they occur in source code.
const commonBytes = " et\nrnaiso\t0,lcdu./pfm)(_1gh=x\"2b:vy-A3ST4E6RI8{}C5NOPD*wLM9k7FB[];UV'G><H#!&+W\\zXKYq|j%$`QZJ@?^~"

// frequency estimates the share of a text that c makes up.
func frequency(c byte) float64 {
	rank := strings.IndexByte(commonBytes, c)
	switch {
	case c >= 0xc0:
		rank = len(commonBytes) / 2 // a few lead bytes start every letter of a script
	case rank < 0:
		rank = len(commonBytes)
	}
	return 0.08 * math.Pow(0.94, float64(rank))
}

// needle is a fixed text. It is found by its rarest byte, the anchor, for
// which bytes.IndexByte uses vector instructions.
type needle struct {
	text   []byte
	folded bool // ASCII case is ignored; the anchor's other case has its own needle
	anchor byte
	offset int // of the anchor in text
}

func newNeedle(text string) needle {
	n := needle{text: []byte(text)}
	for i, c := range n.text {
		if frequency(c) < frequency(n.text[n.offset]) {
			n.offset = i
		}
	}
	n.anchor = n.text[n.offset]
	return n
}

// cost estimates the work per byte of text: a pass for each needle, a
// comparison at each anchor, and a run of the regexp at each hit.
func cost(needles []needle) float64 {
	const passCost, anchorCost, hitCost = 0.02, 10, 1000
	total := 0.0
	for _, n := range needles {
		hits := 1.0
		for _, c := range n.text {
			hits *= math.Sqrt(frequency(c)) // the letters of words are far from independent
		}
		total += passCost + anchorCost*frequency(n.anchor) + hitCost*min(hits, frequency(n.anchor))
	}
	return total
}

// index returns where the needle first starts at or after from, or len(text).
func (n *needle) index(text []byte, from int) int {
	lastStart := len(text) - len(n.text)
	for ; from <= lastStart; from++ {
		skip := bytes.IndexByte(text[from+n.offset:lastStart+n.offset+1], n.anchor)
		if skip < 0 {
			break
		}
		from += skip
		if n.starts(text[from:]) {
			return from
		}
	}
	return len(text)
}

func (n *needle) starts(text []byte) bool {
	for i, want := range n.text {
		if c := text[i]; c != want && (!n.folded || c < 'A' || c > 'Z' || c+('a'-'A') != want) {
			return false
		}
	}
	return true
}

// finder steps through the hits of several needles in one text.
type finder struct {
	needles []needle
	text    []byte
	// upcoming is each needle's next hit, kept so that none passes over the text twice.
	upcoming []int
}

func newFinder(needles []needle) finder {
	return finder{needles: needles, upcoming: make([]int, len(needles))}
}

func (f *finder) reset(text []byte) {
	f.text = text
	for i := range f.upcoming {
		f.upcoming[i] = -1
	}
}

// next returns the first hit at or after from, or the text's length. Without
// needles, everything is a hit.
func (f *finder) next(from int) int {
	if len(f.needles) == 0 {
		return from
	}
	first := len(f.text)
	for i := range f.needles {
		if f.upcoming[i] < from {
			f.upcoming[i] = f.needles[i].index(f.text, from)
		}
		first = min(first, f.upcoming[i])
	}
	return first
}
