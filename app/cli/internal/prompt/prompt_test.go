package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"paddock/app/cli/internal/output"
	"paddock/backend/api"
)

func reading(input string) *Reader {
	return NewReader(strings.NewReader(input), &output.Printer{Stderr: io.Discard})
}

func TestOnlyAPlainYesAcceptsARisk(t *testing.T) {
	for typed, want := range map[string]struct{ confirms, risks bool }{
		"\n": {true, false}, "y\n": {true, true}, "\tYES \r\n": {true, true}, "yesterday\n": {true, false},
		"n\n": {}, "ok\n": {}, "": {}, "y": {}, // Ctrl-D is no answer
	} {
		confirms, _ := reading(typed).Confirm(t.Context(), "Go?")
		risks, _ := reading(typed).ConfirmRisk(t.Context(), "Go?")
		if confirms != want.confirms || risks != want.risks {
			t.Errorf("%q: got %t and %t", typed, confirms, risks)
		}
	}
}

func TestOnceAgreed(t *testing.T) {
	for name, test := range map[string]struct {
		typed            string
		interactive, yes bool
		calls            []bool
		err              string
	}{
		"--yes":       {"", false, true, []bool{false, true}, "<nil>"},
		"a yes":       {"y\n", true, false, []bool{false, true}, "<nil>"},
		"a no":        {"n\n", true, false, []bool{false}, "context canceled"},
		"a piped yes": {"y\n", false, false, []bool{false}, "It restarts. Add --yes to go on."},
	} {
		r := reading(test.typed)
		r.Interactive = test.interactive
		var calls []bool
		_, err := OnceAgreed(t.Context(), r, test.yes, func(confirmed bool) (int, error) {
			if calls = append(calls, confirmed); !confirmed {
				return 0, api.Errorf(api.CodeUnconfirmed, "It restarts.")
			}
			return 0, nil
		})
		if !slices.Equal(calls, test.calls) || fmt.Sprint(err) != test.err {
			t.Errorf("%s: calls %v, %v", name, calls, err)
		}
	}
}

func TestPipedText(t *testing.T) {
	for input, want := range map[string]struct {
		text string
		code api.Code
	}{
		"four": {text: "four"}, "\xef\xbb\xbfkey": {text: "key"}, "\xff\xfeo\x00k\x00": {text: "ok"},
		"five!": {code: api.CodeTooLarge}, "a\xffb": {code: api.CodeInvalid},
	} {
		got, err := reading(input).Text(t.Context(), 4)
		if string(got) != want.text || err != nil && !api.HasCode(err, want.code) || err == nil && want.code != "" {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func TestCtrlCEndsAQuestion(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if agreed, err := NewReader(silent, &output.Printer{Stderr: io.Discard}).Confirm(ctx, "Go?"); agreed || !errors.Is(err, context.Canceled) {
		t.Errorf("got %t, %v", agreed, err)
	}
}
