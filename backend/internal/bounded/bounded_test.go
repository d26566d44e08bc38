package bounded

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestReadAllTakesTheLimitAndNoMore(t *testing.T) {
	if content, err := ReadAll(strings.NewReader("1234"), 4); string(content) != "1234" || err != nil {
		t.Errorf("%q, %v", content, err)
	}
	if content, err := ReadAll(strings.NewReader("12345"), 4); content != nil || !errors.Is(err, ErrTooLarge) {
		t.Errorf("%q, %v", content, err)
	}
}

func TestWriterLeavesNoGapInWhatItPassesOn(t *testing.T) {
	var passed strings.Builder
	limited := Writer(&passed, 4, ErrTooLarge)
	for i, text := range []string{"12", "3", "45", "6"} {
		if _, err := io.WriteString(limited, text); errors.Is(err, ErrTooLarge) != (i >= 2) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if passed.String() != "123" {
		t.Error(passed.String())
	}
}

func TestHeadAndTailKeepTheirEnds(t *testing.T) {
	var head Head
	var tail Tail
	for _, text := range []string{"first\n\xff ", strings.Repeat("x", 2*tailSize), "last"} {
		if _, err := fmt.Fprint(io.MultiWriter(&head, &tail), text); err != nil {
			t.Fatal(err)
		}
	}
	if head.String() != "first ? "+strings.Repeat("x", headSize-8) || tail.String() != strings.Repeat("x", tailSize-4)+"last" {
		t.Errorf("%q, %q", &head, &tail)
	}
}
