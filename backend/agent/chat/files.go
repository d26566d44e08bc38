package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/store"
)

const (
	maxCompared = 1 << 20
	maxDiff     = 128 << 10
)

// useFileTool calls one of the five tools beside exec, and words its result.
func (u *turn) useFileTool(ctx context.Context, item store.ChatItem, arguments []byte) (api.ChatCall, error) {
	call, tool := api.ChatCall{State: api.CallDone}, item.Call.Tool
	use := func(result any) error {
		return u.parts.Sandboxes.FileTool(ctx, u.sandbox.Name, api.BuiltInAgent, tool, json.RawMessage(arguments), result)
	}
	var err error
	switch tool {
	case "read":
		var result api.ReadResult
		err = use(&result)
		call.Output = page(u.endpoint.hide(result.Content), decode[api.ReadArgs](arguments).Offset)
	case "glob":
		var result api.GlobResult
		err = use(&result)
		call.Output = listing(result.Files, result.Truncated)
	case "grep":
		var result api.GrepResult
		err = use(&result)
		call.Output = listing(matchLines(result.Matches), result.Truncated)
	default:
		var result api.WriteResult
		path := decode[api.WriteArgs](arguments).Path
		before, unread := u.parts.Sandboxes.Peek(ctx, u.sandbox.Name, path)
		if err = use(&result); err != nil {
			break
		}
		call.Output = fmt.Sprintf("Saved %s.", result.Path)
		isNew := api.HasCode(unread, api.CodeNotFound)
		if after, err := u.parts.Sandboxes.Peek(ctx, u.sandbox.Name, path); err == nil && (unread == nil || isNew) {
			call.Diff = diffOf(path, u.endpoint.hide(before), u.endpoint.hide(after), isNew)
		}
	}
	return call, err
}

func diffOf(path, before, after string, isNew bool) *api.Diff {
	diff := &api.Diff{
		Change:  api.Change{Path: path, Change: api.Modified, Type: api.EntryFile},
		OldSize: int64(len(before)), NewSize: int64(len(after)), Hunks: []api.Hunk{},
		Note: "The change is too large to show here. The Changes tab has it.",
	}
	if isNew {
		diff.Change.Change = api.Added
	}
	if max(len(before), len(after)) > maxCompared {
		return diff
	}
	hunks, lines := checkpoint.DiffText(before, after)
	if encoded, _ := json.Marshal(hunks); len(encoded) <= maxDiff {
		diff.Hunks, diff.Note = hunks, ""
	}
	diff.Lines = lines
	return diff
}

func matchLines(matches []api.GrepMatch) (lines []string) {
	for _, match := range matches {
		for i, text := range match.Before {
			lines = append(lines, fmt.Sprintf("%s-%d-%s", match.Path, match.Line-len(match.Before)+i, text))
		}
		lines = append(lines, fmt.Sprintf("%s:%d:%s", match.Path, match.Line, match.Text))
		for i, text := range match.After {
			lines = append(lines, fmt.Sprintf("%s-%d-%s", match.Path, match.Line+1+i, text))
		}
	}
	return lines
}

func listing(lines []string, truncated bool) string {
	if truncated {
		lines = append(lines, "[There are more. Narrow the search.]")
	}
	return cmp.Or(strings.Join(lines, "\n"), "[Nothing was found.]")
}
