package vt

import (
	"fmt"
	"strconv"
)

// color is 0 for the default, the code of one of the 16 basic ones, or one of these with its number.
type color uint32

const (
	indexed color = 1 << 24
	direct  color = 2 << 24
)

// style is how a cell looks.
type style struct {
	fore, back, line color
	flags            uint16 // bit N is attribute N, such as 1 for bold
	underline        uint8
	// marks combine with the cell's character. They are kept here so that the many cells with none stay small.
	marks string
}

func (s *style) value() style {
	if s == nil {
		return style{}
	}
	return *s
}

// shared returns the style as cells hold it, which is last if that is the same.
func (s style) shared(last *style) *style {
	switch {
	case s == style{}:
		return nil
	case last != nil && *last == s:
		return last
	}
	return new(s)
}

// apply takes the numbers of an SGR sequence.
func (s *style) apply(numbers []int, joined []bool) {
	for i := 0; i < len(numbers); i++ {
		code, end := numbers[i], i+1
		for end < len(numbers) && joined[end] {
			end++
		}
		details := numbers[i+1 : end]
		if (code == 38 || code == 48 || code == 58) && len(details) == 0 && end < len(numbers) {
			if end += 2; numbers[i+1] == 2 {
				end += 2
			}
			details = numbers[i+1 : min(end, len(numbers))]
		}
		s.set(code, details)
		i = end - 1
	}
}

func (s *style) set(code int, details []int) {
	switch {
	case code == 0:
		*s = style{}
	case code == 4 && len(details) > 0:
		s.underline = uint8(min(details[0], 5))
	case code == 4:
		s.underline = 1
	case code == 21:
		s.underline = 2
	case code == 24:
		s.underline = 0
	case code < 10:
		s.flags |= 1 << code
	case code == 22:
		s.flags &^= 1<<1 | 1<<2
	case code > 22 && code < 30:
		s.flags &^= 1 << (code - 20)
	case code >= 30 && code < 38, code >= 90 && code < 98:
		s.fore = color(code)
	case code >= 40 && code < 48, code >= 100 && code < 108:
		s.back = color(code)
	case code == 38, code == 39:
		s.fore = extended(details)
	case code == 48, code == 49:
		s.back = extended(details)
	case code == 58, code == 59:
		s.line = extended(details)
	}
}

func extended(details []int) color {
	switch count := len(details); {
	case count >= 2 && details[0] == 5:
		return indexed | color(details[1]&0xff)
	case count >= 4 && details[0] == 2: // a colour space may come before the three
		return direct | color(details[count-3]&0xff<<16|details[count-2]&0xff<<8|details[count-1]&0xff)
	}
	return 0
}

// appendTo sets this style, whatever was set before.
func (s style) appendTo(out []byte) []byte {
	out = append(out, "\x1b[0"...)
	for code := range byte(10) {
		if s.flags&(1<<code) != 0 {
			out = append(out, ';', '0'+code)
		}
	}
	if s.underline == 1 {
		out = append(out, ";4"...)
	} else if s.underline > 1 {
		out = append(out, ';', '4', ':', '0'+s.underline)
	}
	return append(s.line.appendTo(s.back.appendTo(s.fore.appendTo(out, 38), 48), 58), 'm')
}

func (c color) appendTo(out []byte, code int) []byte {
	switch {
	case c == 0:
		return out
	case c&direct != 0:
		return fmt.Appendf(out, ";%d;2;%d;%d;%d", code, byte(c>>16), byte(c>>8), byte(c))
	case c&indexed != 0:
		return fmt.Appendf(out, ";%d;5;%d", code, byte(c))
	}
	return strconv.AppendUint(append(out, ';'), uint64(c), 10)
}
