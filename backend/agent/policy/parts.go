package policy

import (
	"slices"

	"paddock/backend/api"
)

// span is a stretch of the request's command, in bytes.
type span struct{ from, to int }

func spanOf(words []word) span { return span{words[0].span.from, words[len(words)-1].span.to} }

// splitParts cuts a command at the edges of the marks, which may overlap.
func splitParts(command string, marks []span) []api.Part {
	slices.SortFunc(marks, func(a, b span) int { return a.from - b.from })
	var parts []api.Part
	done := 0
	add := func(to int, marked bool) {
		if to = min(to, len(command)); to > done {
			parts = append(parts, api.Part{Text: command[done:to], Marked: marked})
			done = to
		}
	}
	for i := 0; i < len(marks); {
		merged := marks[i]
		for i++; i < len(marks) && marks[i].from <= merged.to; i++ {
			merged.to = max(merged.to, marks[i].to)
		}
		if merged.from < merged.to {
			add(merged.from, false)
			add(merged.to, true)
		}
	}
	add(len(command), false)
	return parts
}
