// Package output prints a command's result on standard output, as text or JSON, and all else on standard error.
package output

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"paddock/app/cli/internal/status"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// Printer is where a command writes.
type Printer struct {
	Stdout, Stderr io.Writer
	// Status shows what the command waits for. It is nil without a terminal.
	Status *status.Line
	// JSON is the value of --json.
	JSON bool
	// Remote is added to each command that a message suggests. It is empty for this computer.
	Remote string
}

// PrintJSON prints a value on one line.
func (p *Printer) PrintJSON(value any) error {
	encoder := json.NewEncoder(p.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Result prints data with --json, and a sentence without.
func (p *Printer) Result(data any, format string, args ...any) error {
	if p.JSON {
		return p.PrintJSON(data)
	}
	_, err := fmt.Fprintf(p.Stdout, p.aimed(format)+"\n", args...)
	return err
}

// Note tells the person something that is not the command's result.
func (p *Printer) Note(format string, args ...any) {
	fmt.Fprintf(p.Stderr, p.aimed(format)+"\n", args...)
}

// aimed is a message's format, with the commands that it suggests aimed as this one is.
func (p *Printer) aimed(format string) string {
	return api.AimHints(format, strings.ReplaceAll(p.Remote, "%", "%%"))
}

// List prints JSON or a table. No cell can steer the terminal.
func List[T any](p *Printer, items []T, empty string, header []string, row func(T) []string) error {
	if p.JSON || len(items) == 0 {
		return p.Result(items, "%s", api.AimHints(empty, p.Remote))
	}
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(header, "\t"))
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = visible.Text(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// Counted is a number with its noun, such as "2 files".
func Counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// Indented puts a margin before each line, none of which can steer the terminal.
func Indented(margin, content string) string {
	var lines []string
	for line := range strings.Lines(content) {
		lines = append(lines, margin+visible.Text(strings.TrimSuffix(line, "\n")))
	}
	return strings.Join(lines, "\n")
}
