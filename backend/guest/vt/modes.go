package vt

import (
	"fmt"
	"slices"
)

// How many flags of kitty's protocol and how many private modes are kept.
const (
	maxKeyboardStack = 16
	maxSwitches      = 64
)

// modes change how output is drawn, or what the keys and the mouse send.
type modes struct {
	origin, noWrap, inserting, keypad bool
	otherKeys, cursorShape            int
	title                             string
	// switches are the other private modes, in the order in which they were last set, since some undo others.
	switches []modeSwitch
}

type modeSwitch struct {
	number int
	on     bool
}

func (s *Screen) setMode(name string) {
	stack := &s.shown.keyboard
	switch value := s.number(0, 0); name {
	case "?h", "?l":
		for _, number := range s.numbers {
			s.setPrivate(number, name == "?h")
		}
	case "h", "l":
		if slices.Contains(s.numbers, 4) {
			s.inserting = name == "h"
		}
	case " q":
		s.cursorShape = value
	case ">m":
		if value == 4 || value == 0 {
			s.otherKeys = s.number(1, 0)
		}
	case ">u":
		*stack = append((*stack)[max(0, len(*stack)+1-maxKeyboardStack):], value)
	case "<u":
		*stack = (*stack)[:max(0, len(*stack)-s.number(0, 1))]
	case "=u":
		if len(*stack) == 0 {
			*stack = []int{0}
		}
		flags := &(*stack)[len(*stack)-1]
		*flags = []int{value, *flags | value, *flags &^ value}[min(s.number(1, 1), 3)-1]
	case "!p":
		s.top, s.bottom, s.shown.saved, s.cursor = 0, s.rows-1, cursor{}, cursor{x: s.x, y: s.y}
		s.origin, s.noWrap, s.inserting, s.keypad = false, false, false, false
		s.switches = slices.DeleteFunc(s.switches, func(mode modeSwitch) bool { return slices.Contains([]int{1, 25, 1004, 2004}, mode.number) })
	}
}

func (s *Screen) setPrivate(number int, on bool) {
	switch number {
	case 3, 2026: // the first would resize the viewer, and the second holds for one frame
	case 6:
		s.origin = on
		s.moveTo(0, 0)
	case 7:
		s.noWrap = !on
	case 47, 1047:
		s.useAlternate(on)
	case 1048, 1049:
		if on {
			s.shown.saved = s.cursor
		}
		if number == 1049 {
			s.useAlternate(on)
		}
		if !on {
			s.restoreCursor()
		}
	default:
		s.switches = slices.DeleteFunc(s.switches, func(old modeSwitch) bool { return old.number == number })
		s.switches = append(s.switches[max(0, len(s.switches)+1-maxSwitches):], modeSwitch{number, on})
	}
}

func (s *Screen) useAlternate(on bool) {
	switch {
	case !on:
		s.shown, s.alternate = &s.main, buffer{}
	case s.shown == &s.main:
		s.shown, s.alternate = &s.alternate, buffer{rows: make([]row, s.rows)}
		s.eraseRows(0, s.rows)
	}
}

// appendModes sets the modes that hold for both screens.
func (s *Screen) appendModes(out []byte) []byte {
	for _, mode := range s.switches {
		if out = fmt.Appendf(out, "\x1b[?%dl", mode.number); mode.on {
			out[len(out)-1] = 'h'
		}
	}
	for _, mode := range []struct {
		set      bool
		sequence string
	}{
		{s.noWrap, "\x1b[?7l"}, {s.inserting, "\x1b[4h"}, {s.keypad, "\x1b="},
		{s.otherKeys != 0, fmt.Sprintf("\x1b[>4;%dm", s.otherKeys)}, {s.cursorShape != 0, fmt.Sprintf("\x1b[%d q", s.cursorShape)},
		{s.title != "", "\x1b]0;" + s.title + "\a"},
	} {
		if mode.set {
			out = append(out, mode.sequence...)
		}
	}
	return out
}
