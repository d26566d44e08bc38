package output

import (
	"strings"
	"testing"
)

func TestList(t *testing.T) {
	for name, test := range map[string]struct {
		printer Printer
		items   []string
		want    string
	}{
		"a table":           {Printer{}, []string{"shop", "a-long-one"}, "NAME        STATE\nshop        up\na-long-one  up\n"},
		"an escape":         {Printer{}, []string{"\x1b[H"}, "NAME    STATE\n\\x1b[H  up\n"},
		"empty":             {Printer{}, nil, "Try `paddock run`.\n"},
		"empty on a remote": {Printer{Remote: "tower"}, nil, "Try `paddock --remote tower run`.\n"},
		"JSON":              {Printer{JSON: true}, []string{"<a>"}, `["<a>"]` + "\n"},
		"empty JSON":        {Printer{JSON: true}, []string{}, "[]\n"},
	} {
		var stdout strings.Builder
		test.printer.Stdout = &stdout
		row := func(item string) []string { return []string{item, "up"} }
		if err := List(&test.printer, test.items, "Try `paddock run`.", []string{"NAME", "STATE"}, row); err != nil ||
			stdout.String() != test.want {
			t.Errorf("%s: got %q, %v", name, stdout.String(), err)
		}
	}
}

func TestANoteAimsItsOwnHintsAndNotWhatItQuotes(t *testing.T) {
	var stderr strings.Builder
	printer := Printer{Stderr: &stderr, Remote: "100%"}
	printer.Note("See `paddock ls` or `paddock quit`: %s", "`paddock rm a`")
	if want := "See `paddock --remote 100% ls` or `paddock quit`: `paddock rm a`\n"; stderr.String() != want {
		t.Errorf("got %q", stderr.String())
	}
}
