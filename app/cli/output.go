package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// report prints data with --json, and a sentence without.
func (c *cli) report(data any, format string, args ...any) error {
	if c.json {
		return printJSON(data)
	}
	_, err := fmt.Printf(aimed(format)+"\n", args...)
	return err
}

// printList prints JSON or a table. No cell can steer the terminal.
func printList[T any](c *cli, items []T, empty string, header []string, row func(T) []string) error {
	if c.json || len(items) == 0 {
		return c.report(items, "%s", api.AimHints(empty, namedRemote))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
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

// note tells the person something that is not the command's result.
func note(format string, args ...any) { fmt.Fprintf(os.Stderr, aimed(format)+"\n", args...) }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// prompt asks for one line in the terminal. A hidden answer is not echoed.
func prompt(ctx context.Context, question string, hidden bool) (string, error) {
	fmt.Fprint(os.Stderr, question+" ")
	fd := int(os.Stdin.Fd())
	before, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	var line []byte
	done := make(chan error, 1)
	go func() {
		var err error
		if hidden {
			line, err = term.ReadPassword(fd)
			note("")
		} else {
			line, err = bufio.NewReader(os.Stdin).ReadBytes('\n')
		}
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(string(line)), err
	case <-ctx.Done():
		_ = term.Restore(fd, before) // echo must come back
		return "", ctx.Err()
	}
}

// confirmRisk takes a bare Enter for a no.
func confirmRisk(ctx context.Context, question string) (bool, error) {
	answer, err := prompt(ctx, question+" [y/N]", false)
	answer = strings.ToLower(answer)
	return err == nil && (answer == "y" || answer == "yes"), err
}

func confirm(ctx context.Context, question string) (bool, error) {
	answer, err := prompt(ctx, question+" [Y/n]", false)
	return err == nil && (answer == "" || strings.HasPrefix(strings.ToLower(answer), "y")), err
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
