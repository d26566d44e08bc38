package history

import (
	"fmt"
	"slices"
	"testing"

	"paddock/backend/api"
)

func TestABuildIsFoldedAwayButNoRiskyFileInSilence(t *testing.T) {
	changes := []api.Change{{Path: "main.go"}, {Path: "data.db", Change: api.Deleted, Ignored: true}}
	for i := range 30 {
		changes = append(changes, api.Change{Path: fmt.Sprintf("dist/%d/package.json", i), Ignored: true, Risky: true})
	}
	changes = append(changes, api.Change{Path: "z/.envrc", Ignored: true, Risky: true})
	itself := func(change api.Change) api.Change { return change }

	shown, sentence := foldIgnored(changes, false, itself)
	if len(shown) != 1+riskyInView || shown[0].Path != "main.go" || shown[riskyInView].Path != "z/.envrc" {
		t.Errorf("%+v", shown)
	}
	if sentence != "Not listed: 22 changes that git ignores, with 1 deletion, of which 21 can run code. Add --ignored to see all." {
		t.Error(sentence)
	}
	if shown, sentence = foldIgnored(changes, true, itself); !slices.Equal(shown, changes) || sentence != "" {
		t.Error("--ignored folded", sentence)
	}
}
