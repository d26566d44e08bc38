package api

import (
	"fmt"
	"slices"
	"testing"
)

func TestRunsOfSavesFoldButNoPinOrCommand(t *testing.T) {
	save := Checkpoint{Kind: BeforeStep, Changed: 1}
	list := slices.Concat(slices.Repeat([]Checkpoint{save}, 10_000), []Checkpoint{
		{Kind: BeforeStep, Pinned: true}, save,
		{Kind: AfterStep, Label: "make"}, {Kind: AfterStep, Label: "make"}, {Kind: AfterStep, Label: "rm"},
	})
	var got []string
	for _, folded := range FoldCheckpoints(list) {
		got = append(got, fmt.Sprint(folded.Label, "+", folded.Folded, "/", folded.Changed))
	}
	if want := []string{"+9999/10000", "+0/0", "+0/1", "make+1/0", "rm+0/0"}; !slices.Equal(got, want) {
		t.Error(got)
	}
}
