package card

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"paddock/app/cli/internal/describe"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// page is what covers the agent: a card, or else a text.
type page struct {
	question *Question
	text     string
	lasting  bool // the text stays although a card comes

	ready   bool // it has been up for long enough to be seen
	taken   bool // the answer key was pressed on it
	sending bool
	line    string
	note    string

	top, height int // the first row that is shown, and how many are
	seenAll     bool
}

// shows is false once a card has changed, as one about hosts does when another joins it.
func (p *page) shows(a api.Approval) bool {
	return p.question != nil && a.ID == p.question.ID && a.Subject == p.question.Subject
}

func (p *page) staysAmong(waiting []api.Approval) bool {
	if p.question == nil {
		return p.lasting || len(waiting) == 0
	}
	return p.sending || slices.ContainsFunc(waiting, p.shows)
}

// render draws every row of the screen, and leaves the cursor where the answer is typed.
func (p *page) render(size api.Size, waiting int) string {
	width := max(int(size.Cols)-1, 12)
	heading, body, foot := "Paddock", p.text, "Esc goes back to the agent."
	if p.question != nil {
		heading, body = fmt.Sprintf("Paddock: %d waiting", waiting), describe.Card(p.question.Approval)
		switch foot = "Esc puts it off."; {
		case p.taken:
			foot = p.question.Prompt() + " " + visible.Text(p.line)
		case p.ready:
			foot = "Press " + answerKeyName + " to answer. " + foot
		}
	}
	// A card's long line goes on under its value, where it cannot pass for a field. A text's may be an address, to be copied.
	indent := ""
	if p.question != nil {
		indent = strings.Repeat(" ", min(10, width/2))
	}
	rows, below := wrap(body, width, indent), slices.Concat(wrap(visible.Text(p.note), width, ""), wrap(foot, width, ""))
	below = below[max(0, len(below)-max(1, int(size.Rows)/2)):]
	p.height = max(1, int(size.Rows)-len(below)-2)
	p.top = max(0, min(p.top, len(rows)-p.height))
	end, more := min(len(rows), p.top+p.height), ""
	if p.seenAll = p.seenAll || end == len(rows); len(rows) > p.height {
		more = fmt.Sprintf("Rows %d to %d of %d. Space and the arrows scroll.", p.top+1, end, len(rows))
	}
	bar := func(text string) string { return fmt.Sprintf("\x1b[7m%-*.*s\x1b[m", width, width, text) }
	rows = slices.Concat([]string{bar(heading)}, rows[p.top:end], []string{bar(more)}, below)
	var out strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&out, "\x1b[%dH%s\x1b[K", i+1, row)
	}
	return out.String() + "\x1b[J"
}

// wrap counts two cells for each character outside ASCII, since terminals disagree about them and none may fall off the edge.
func wrap(text string, width int, indent string) (rows []string) {
	for line := range strings.Lines(text) {
		row, used := []rune{}, 0
		for _, char := range strings.TrimSuffix(line, "\n") {
			cells := min(utf8.RuneLen(char), 2)
			if used+cells > width {
				rows, row, used = append(rows, string(row)), []rune(indent), len(indent)
			}
			row, used = append(row, char), used+cells
		}
		rows = append(rows, string(row))
	}
	return rows
}
