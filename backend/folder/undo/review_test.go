//go:build unix

package undo

import (
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestAnEarlierTurnIsSeenAlone(t *testing.T) {
	const text = "one\ntwo\nthree\n"
	b := started(t, "a", "first\n", "same", "as it was\n", "edited", text)
	b.turn(b.writes("a", "second\n"))
	b.turn(func() {
		b.Remove(t, "same", "edited")
		b.Write(t, "a", "third\n", "moved", "as it was\n", "renamed", text+"four\n")
	})
	for turn, want := range map[int]string{1: ">a &{1 1}", 2: ">a &{1 1}, same>moved &{0 0}, edited>renamed &{1 0}"} {
		review, err := b.Review(ctx, turn)
		must(t, err)
		var files []string
		for _, file := range review.Files {
			files = append(files, fmt.Sprint(file.From, ">", file.Path, " ", file.Lines))
		}
		if got := strings.Join(files, ", "); got != want {
			t.Errorf("turn %d: got %s, want %s", turn, got, want)
		}
	}
	sides, err := b.Sides(ctx, 1, api.FileRef{Path: "a"}, "")
	if must(t, err); *sides.Before.Text != "first\n" || *sides.After.Text != "second\n" {
		t.Errorf("the first turn has %q and %q", *sides.Before.Text, *sides.After.Text)
	}
	if _, err := b.Review(ctx, 3); !api.HasCode(err, api.CodeNotFound) {
		t.Error("a turn that never was:", err)
	}
}
