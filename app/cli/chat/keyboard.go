package chat

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"paddock/app/cli/internal/terminal"
)

const (
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	// What is typed this soon after a question appears was meant for something else.
	typeaheadTime = 300 * time.Millisecond
)

// keyboard reads edited lines from the terminal. A read can be given up without taking the next one's input.
type keyboard struct {
	start   sync.Once
	typed   chan []byte
	history term.History

	ctx    context.Context // of the read under way
	unread []byte
	pastes []string // pairs: what stands in the line, and the text
}

func (k *keyboard) listen() {
	k.typed = make(chan []byte)
	go func() {
		defer close(k.typed)
		for keys := terminal.Keys(os.Stdin); ; {
			chunk := make([]byte, 4096)
			count, err := keys.Read(chunk)
			if err != nil {
				return
			}
			k.typed <- chunk[:count]
		}
	}()
}

// prompt reads a message. The arrow keys bring back earlier ones.
func (k *keyboard) prompt(ctx context.Context) (string, error) {
	return k.readLine(ctx, "> ", func(editor *term.Terminal) {
		if k.history == nil {
			k.history = editor.History
		}
		editor.History = k.history
	})
}

// ask reads an answer, and passes over all that was typed before the question.
func (k *keyboard) ask(ctx context.Context, question string) (string, error) {
	return k.readLine(ctx, question, func(*term.Terminal) {
		discarding, cancel := context.WithTimeout(ctx, typeaheadTime)
		defer cancel()
		for k.unread = nil; k.await(discarding) == nil; {
			k.unread = nil
		}
	})
}

// readLine returns io.EOF for Ctrl-C and Ctrl-D.
func (k *keyboard) readLine(ctx context.Context, prompt string, prepare func(*term.Terminal)) (string, error) {
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, before) //nolint:errcheck // the terminal may be gone
	k.start.Do(k.listen)
	k.ctx = ctx
	editor := term.NewTerminal(k, prompt)
	if width, height, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		_ = editor.SetSize(width, height)
		editor.SetBracketedPasteMode(true)
		defer editor.SetBracketedPasteMode(false)
	}
	prepare(editor)
	line, err := editor.ReadLine()
	if err != nil {
		fmt.Fprint(os.Stderr, "\r\n")
	}
	return strings.NewReplacer(k.pastes...).Replace(line), err
}

func (k *keyboard) await(ctx context.Context) error {
	select {
	case chunk, open := <-k.typed:
		if k.unread = append(k.unread, chunk...); !open {
			return io.EOF
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Read hands the editor one byte at a time, and a name in place of a long paste, since it holds only one short line.
func (k *keyboard) Read(into []byte) (int, error) {
	for {
		paste, inPaste := bytes.CutPrefix(k.unread, []byte(pasteStart))
		if text, rest, whole := bytes.Cut(paste, []byte(pasteEnd)); inPaste && whole {
			k.unread = append([]byte(k.nameOf(string(text))), rest...)
			continue
		}
		if !inPaste && !bytes.HasPrefix([]byte(pasteStart), k.unread) {
			into[0], k.unread = k.unread[0], k.unread[1:]
			return 1, nil
		}
		if err := k.await(k.ctx); err != nil {
			return 0, err
		}
	}
}

func (k *keyboard) nameOf(paste string) string {
	if len(paste) < 500 && !strings.ContainsFunc(paste, func(r rune) bool { return r < ' ' }) {
		return paste
	}
	name := fmt.Sprintf("[pasted text %d]", len(k.pastes)/2+1)
	k.pastes = append(k.pastes, name, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste))
	return name
}

func (k *keyboard) Write(echo []byte) (int, error) { return os.Stderr.Write(echo) }
