package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	// The entries wait for a service that is away, up to this many bytes.
	keptLog = 512 << 10
	// One report holds this many, which fits into a frame however they are escaped.
	logBatch   = 128 << 10
	maxSubject = 4 << 10
	// entryCost stands for all of an entry but its text.
	entryCost = 100
)

// story is the part of a hook's event that is only for the log. Its fields take any type, so that no agent's can fail a hook.
type story struct {
	Conversation any `json:"session_id"`
	Reply        any `json:"last_assistant_message"`
	GeminiReply  any `json:"prompt_response"`
	Response     any `json:"tool_response"`
	Error        any `json:"error"`
}

// firstText returns the first of the values that is a text.
func firstText(values ...any) string {
	for _, value := range values {
		if text, _ := value.(string); text != "" {
			return text
		}
	}
	return ""
}

var patchedFile = lazyPattern(`(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)$`)

// text is what the event adds to the log.
func (e *hookEvent) text(event link.TurnEvent) string {
	command := firstText(e.Input["command"])
	isPatch := strings.HasPrefix(command, "*** Begin Patch")
	switch {
	case event == link.TurnStarts:
		return head(strings.TrimSpace(e.Prompt), api.MaxPrompt)
	case event == link.TurnEnds:
		return head(strings.TrimSpace(firstText(e.Reply, e.GeminiReply, e.Error)), api.MaxPrompt)
	case event == link.ToolStarts && isPatch:
		var files []string
		for _, match := range patchedFile().FindAllStringSubmatch(command, 20) {
			files = append(files, match[1])
		}
		return head(strings.Join(files, ", "), maxSubject)
	case event == link.ToolStarts:
		return head(firstText(command, e.Input["file_path"], e.Input["filePath"], e.Input["notebook_path"]), maxSubject)
	case event == link.ToolEnds && command != "" && !isPatch:
		parts, _ := e.Response.(map[string]any)
		output := firstText(e.Error, e.Response, parts["returnDisplay"], firstText(parts["stdout"])+"\n"+firstText(parts["stderr"]))
		// Never empty, since it also says that the command has ended.
		return cmp.Or(strings.TrimSpace(strings.ToValidUTF8(output[max(0, len(output)-api.MaxLogOutput):], "")), "(no output)")
	}
	return ""
}

func head(text string, size int) string { return strings.ToValidUTF8(text[:min(len(text), size)], "") }

// journal is the latest entries of the agents' log.
type journal struct {
	entries []api.AgentLogEntry
	last    int64
	size    int
}

func (j *journal) add(kind api.LogKind, tool, text string) {
	j.last++
	j.entries = append(j.entries, api.AgentLogEntry{Seq: j.last, Kind: kind, Tool: head(tool, entryCost), Text: text})
	for j.size += len(text) + entryCost; j.size > keptLog; j.entries = slices.Delete(j.entries, 0, 1) {
		j.size -= len(j.entries[0].Text) + entryCost
	}
}

// after returns a batch of the entries that follow one, and whether more follow those.
func (j *journal) after(seq int64) (batch []api.AgentLogEntry, more bool) {
	size := 0
	for _, entry := range j.entries[max(0, len(j.entries)-int(j.last-seq)):] {
		if size += len(entry.Text) + entryCost; size > logBatch {
			return batch, true
		}
		batch = append(batch, entry)
	}
	return batch, false
}

// quoted returns the text that the first quote which fits finds in a line of a transcript.
func quoted(line []byte, quotes []link.Quote) string {
	for _, quote := range quotes {
		var value any
		if strings.Contains(string(line), quote.Line) && json.Unmarshal(line, &value) == nil {
			if text := strings.TrimSpace(textAt(value, strings.Split(quote.Path, "."))); text != "" {
				return head(text, api.MaxPrompt)
			}
		}
	}
	return ""
}

func textAt(value any, path []string) string {
	switch value := value.(type) {
	case []any:
		var texts []string
		for _, item := range value {
			texts = append(texts, textAt(item, path))
		}
		return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
	case map[string]any:
		if len(path) > 0 {
			return textAt(value[path[0]], path[1:])
		}
	case string:
		if len(path) == 0 {
			return value
		}
	}
	return ""
}

// plainFailure takes the message out of a server's answer, which some agents pass on whole.
func plainFailure(text string) string {
	var value any
	if at := strings.Index(text, "{"); at >= 0 && json.NewDecoder(strings.NewReader(text[at:])).Decode(&value) == nil {
		if message := textAt(value, []string{"error", "message"}); message != "" {
			text = strings.TrimPrefix(text[:at], "[") + message
		}
	}
	return fmt.Sprintf("%.500s", text)
}
