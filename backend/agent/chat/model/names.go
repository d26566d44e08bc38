package model

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// callIDs are those of one request. Another provider's can repeat, be longer, and hold other characters.
type callIDs map[string]bool

func (ids callIDs) unique(given string) string {
	stem := fmt.Sprintf("%.56s", plainName(given))
	id := stem
	if ids[id] {
		id = fmt.Sprintf("%s_%d", stem, len(ids))
	}
	for ids[id] {
		id += "_"
	}
	ids[id] = true
	return id
}

// plainName has only the characters that Anthropic and OpenAI take in a name or an id.
func plainName(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name), "_")
}
