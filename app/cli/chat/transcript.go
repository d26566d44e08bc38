package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"paddock/app/cli/internal/output"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

const shownLines = 6 // of a command's output

// transcript prints one turn: the model's words on standard output, and all else on standard error.
type transcript struct {
	out          *output.Printer
	conversation api.Conversation
	first        int // the seq of items[0]
	items        []api.ChatItem
	live         bool

	printed  map[int]int // by seq: bytes of a text, or steps of anything else
	delay    string
	lineOpen bool
}

func (t *transcript) take(update api.ChatUpdate) {
	t.conversation = update.Conversation
	for _, item := range update.Items {
		switch at := item.Seq - t.first; {
		case at >= len(t.items):
			t.items = append(t.items, item)
		case at >= 0:
			t.items[at] = item
		}
	}
}

func (t *transcript) over() bool { return t.conversation.State != api.TurnWorking }

// hasReached reports whether the call that a request belongs to is under way. The request can arrive before that news.
// Another conversation's request, or another agent's command, is never asked about here: it would pass for this one's.
func (t *transcript) hasReached(request api.Approval) bool {
	if call := request.Call; call != nil && call.Conversation != t.conversation.ID || call == nil && request.Kind == api.KindCommand {
		return false
	}
	return slices.ContainsFunc(t.items, func(item api.ChatItem) bool {
		if request.Call != nil && request.Call.Seq != item.Seq {
			return false
		}
		return item.Call.State == api.CallWaiting || item.Call.State == api.CallRunning
	})
}

func (t *transcript) endLine() {
	if t.lineOpen {
		fmt.Fprintln(t.out.Stdout)
	}
	t.lineOpen = false
}

func (t *transcript) aside(format string, args ...any) {
	t.endLine()
	t.out.Note(format, args...)
}

// print catches up with the items.
func (t *transcript) print() {
	for _, item := range t.items {
		done := t.printed[item.Seq]
		switch {
		case item.Kind == api.ItemText && t.live && len(item.Text) > done:
			text := harmless(strings.ToValidUTF8(item.Text[done:], ""))
			fmt.Fprint(t.out.Stdout, text)
			t.printed[item.Seq], t.lineOpen = len(item.Text), !strings.HasSuffix(text, "\n")
		case item.Kind == api.ItemDropped && done > 0:
			t.aside("(Disregard that reply.)")
			t.printed[item.Seq] = 0
		case item.Kind == api.ItemCall && item.Call.State != api.CallQueued:
			t.printCall(item)
		case item.Kind == api.ItemSummary && done == 0:
			t.aside("The model now sees a summary of the conversation so far.")
			t.printed[item.Seq] = 1
		case item.Kind == api.ItemNotice && item.Text != "" && done == 0:
			t.aside("%s", visible.Text(item.Text))
			t.printed[item.Seq] = 1
		}
	}
	if delay := t.conversation.Delay; delay != t.delay && delay != "" {
		t.aside("%s", visible.Text(delay))
	}
	if t.delay = t.conversation.Delay; t.over() {
		t.endLine()
	}
}

func (t *transcript) printCall(item api.ChatItem) {
	call := item.Call
	if t.printed[item.Seq] == 0 {
		t.aside("● %s %s", visible.Text(call.Tool), visible.Text(fmt.Sprintf("%.300s", call.Subject)))
		t.printed[item.Seq] = 1
	}
	if t.printed[item.Seq] == 2 || !call.State.Over() {
		return
	}
	t.printed[item.Seq] = 2
	if tail := strings.TrimSpace(call.Output); tail != "" && (call.Tool == "exec" || call.State != api.CallDone) {
		lines := strings.Split(tail, "\n")
		for _, line := range lines[max(0, len(lines)-shownLines):] {
			t.aside("  │ %s", harmless(fmt.Sprintf("%.300s", line)))
		}
	}
	switch {
	case call.ExitCode != nil && *call.ExitCode != 0:
		t.aside("  exit code %d", *call.ExitCode)
	case call.Diff != nil && call.Diff.Lines != nil:
		t.aside("  +%d -%d", call.Diff.Lines.Added, call.Diff.Lines.Removed)
	}
}

// result takes as the answer what the model said after its last call.
func (t *transcript) result() (result chatResult, failure error) {
	result = chatResult{Conversation: t.conversation, Items: []api.ChatItem{}}
	for _, item := range t.items {
		switch {
		case item.Kind == api.ItemDropped:
			continue
		case item.Kind == api.ItemCall:
			result.Answer = ""
		case item.Kind == api.ItemText:
			result.Answer += item.Text
		case item.Problem != nil:
			failure = item.Problem
		}
		result.Items = append(result.Items, item)
	}
	if result.Answer = strings.TrimSpace(result.Answer); t.conversation.State != api.TurnDone {
		failure = cmp.Or(failure, context.Canceled)
		result.Error = failure.Error()
	}
	return result, failure
}

func tokenLine(c api.Conversation) string {
	about := ""
	if c.Tokens.Estimated {
		about = "about "
	}
	return fmt.Sprintf("%s: %s%d tokens in (%d cached), %d out", visible.Text(c.Model.Model), about, c.Tokens.Input,
		c.Tokens.Cached, c.Tokens.Output)
}

// harmless keeps a text's lines, tabs and emoji, and spells out what could steer a terminal or reorder a line.
func harmless(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			shown.WriteString(visible.Text(string(r)))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
