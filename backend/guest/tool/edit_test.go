//go:build unix

package tool

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"paddock/backend/api"
)

func joined(parts ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(parts)), func(chosen []string) string { return strings.Join(chosen, "") })
}

func TestEditChangesOnlyItsText(t *testing.T) {
	stored, typed := joined("a", "é", "è", "\n", "\r\n", "\t"), joined("a", "é", "è", "\n")
	rapid.Check(t, func(t *rapid.T) {
		enc := rapid.SampledFrom([]encoding{inUTF8, inLatin1, inUTF16LE, inUTF16BE}).Draw(t, "encoding")
		encode := func(text string) string {
			var raw []byte
			for _, r := range text {
				raw, _ = enc.appendRune(raw, r)
			}
			return string(raw)
		}
		before, after := stored.Draw(t, "before")+"é", stored.Draw(t, "after")
		if enc.isUTF16() {
			before = "\ufeff" + before
		}
		oldText := stored.Draw(t, "old start") + "#" + stored.Draw(t, "old end")
		newText := typed.Draw(t, "new")

		edited, err := editBytes("file", []byte(encode(before+oldText+after)), api.EditArgs{OldText: oldText, NewText: newText})
		if err != nil {
			t.Fatal(err)
		}
		middle, keptStart := strings.CutPrefix(string(edited), encode(before))
		middle, keptEnd := strings.CutSuffix(middle, encode(after))
		if !keptStart || !keptEnd || strings.ReplaceAll(middle, encode("\r\n"), encode("\n")) != encode(newText) {
			t.Fatalf("got %q", edited)
		}
	})
}

func TestReadBoundsItsJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "\u2028"
		if size := len(must(json.Marshal(text))) - len(`""`); size > jsonLength([]byte(text)) {
			t.Fatalf("%q takes %d bytes", text, size)
		}
	})
	workspace := newWorkspace(t)
	save(workspace.Workdir+"/escapes", strings.Repeat("<<<<<<<\n", 1<<20))
	if _, err := workspace.Read(t.Context(), api.ReadArgs{Path: "escapes"}); !api.HasCode(err, api.CodeTooLarge) {
		t.Errorf("got %v", err)
	}
	must(workspace.Read(t.Context(), api.ReadArgs{Path: "escapes", Limit: 10}))
}
