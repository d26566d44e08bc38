package card

import (
	"bytes"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"paddock/backend/text/ansi"
	"paddock/backend/text/lazyregexp"
)

const (
	answerKeyName = `Ctrl-\`
	answerKey     = "\x1c"
	interruptKey  = "\x03"
	detachKey     = "\x1d"
	escapeKey     = "\x1b"
	maxLine       = 4096
)

// answerKeys is that key in each keyboard mode that an agent can switch on: plain, kitty's, xterm's and Windows Terminal's.
var answerKeys = lazyregexp.New(`^(\x1c|\x1b\[(92(:\d*)*;(5|69|133|197)(:1)?u|27;5;92~|\d*;\d*;28;1;\d*;\d*_))$`)

// keyReader tells the person's keys from pastes and from what the terminal says by itself, wherever the reads end.
type keyReader struct {
	state    ansi.State
	sequence []byte
	pasting  bool
}

// read returns the text among some input, and whether that is one key, which came alone and in no paste.
func (k *keyReader) read(input []byte) (text string, isKey bool) {
	if string(input) == escapeKey {
		k.state, k.sequence = ansi.AfterEscape, append(k.sequence[:0], ansi.Escape) // a sequence may follow yet
		return "", false
	}
	if k.state == ansi.AfterEscape && len(input) == 1 {
		k.state = ansi.InText // it was the key
	}
	isKey = k.state == ansi.InText && !k.pasting && utf8.RuneCount(input) == 1
	var plain []byte
	for _, b := range input {
		was := k.state
		switch k.state = was.Next(b); {
		case b == ansi.Escape:
			k.sequence = append(k.sequence[:0], b)
		case was == ansi.InText:
			plain = append(plain, b)
		case len(k.sequence) < len("\x1b[200~"):
			k.sequence = append(k.sequence, b)
			k.pasting = string(k.sequence) == "\x1b[200~" || k.pasting && string(k.sequence) != "\x1b[201~"
		}
	}
	return string(plain), isKey
}

// Read returns the input that is the agent's, in the pieces in which it came.
func (o *Overlay) Read(into []byte) (int, error) {
	o.reading.Do(func() { go o.listen() })
	if len(o.unread) == 0 {
		select {
		case reply := <-o.replies:
			o.unread = []byte(reply)
		case o.unread = <-o.typed:
			if o.unread == nil {
				return 0, io.EOF
			}
		}
	}
	count := copy(into, o.unread)
	o.unread = o.unread[count:]
	return count, nil
}

func (o *Overlay) listen() {
	defer close(o.typed)
	input := make([]byte, 32<<10)
	for {
		count, err := o.in.Read(input)
		if count > 0 && !o.takes(input[:count]) {
			o.typed <- bytes.Clone(input[:count])
		}
		if err != nil {
			return
		}
	}
}

// takes acts on input, and reports false if it is for the agent.
func (o *Overlay) takes(input []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	text, isKey := o.keys.read(input)
	p, whole := o.page, string(input)
	if text != "" {
		o.pressed = time.Now()
	}
	switch {
	case o.closed:
		return false
	case p == nil && answerKeys().Match(input):
		o.keys, o.pressed = keyReader{}, time.Time{}
		if clear(o.putOff); len(o.waiting) == 0 {
			o.cover(&page{text: "Nothing is waiting. If you saw a card just now, it was not Paddock's.\n" +
				answerKeyName + " once more sends that key to the program."})
		}
		o.advance()
	case p == nil:
		return false
	case whole == escapeKey, whole == interruptKey, whole == detachKey, p.question == nil && whole == answerKey:
		o.keys = keyReader{}
		o.leave(p)
		return whole == escapeKey || whole == answerKey && p.lasting
	default:
		o.press(p, whole, text, isKey)
		o.draw()
	}
	return true
}

// leave puts off all cards that wait, or goes on from a text to the next of them.
func (o *Overlay) leave(p *page) {
	if p.question != nil {
		for _, card := range o.waiting {
			o.putOff[card.ID] = true
		}
	}
	o.uncover()
	o.advance()
}

func (o *Overlay) press(p *page, whole, text string, isKey bool) {
	switch {
	case whole == "\x1b[A":
		p.top--
	case whole == "\x1b[B":
		p.top++
	case whole == "\x1b[5~":
		p.top -= p.height
	case whole == "\x1b[6~", whole == " " && p.line == "":
		p.top += p.height
	case p.question == nil || p.sending:
	case !p.taken:
		p.taken = p.ready && isKey && text == answerKey
	case isKey && text == "\r":
		o.submit(p)
	case isKey && (text == "\x7f" || text == "\b"):
		_, last := utf8.DecodeLastRuneInString(p.line)
		p.line = p.line[:len(p.line)-last]
	case isKey && text == "\x15": // Ctrl-U
		p.line = ""
	case isKey && unicode.IsControl([]rune(text)[0]):
	case (isKey || strings.HasPrefix(strings.ToLower(p.line), "n")) && len(p.line+text) <= maxLine: // only a reason can be pasted
		p.line += strings.Map(func(char rune) rune { return max(char, ' ') }, text)
	}
}
