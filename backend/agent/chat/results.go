package chat

import (
	"cmp"
	"fmt"
	"strings"

	"paddock/backend/api"
)

// maxResult bounds what the model gets of one call: about 10,000 tokens.
const maxResult = 40 << 10

// resultOf is what the model is told of a call.
func resultOf(call api.ChatCall) string {
	text := call.Output
	if strings.TrimSpace(text) == "" {
		text = "[Empty.]"
	}
	if call.ExitCode != nil {
		text = fmt.Sprintf("%s\n[Exit code %d]", strings.TrimSuffix(text, "\n"), *call.ExitCode)
	}
	return text
}

// shorten keeps the start of a text, and more of its end.
func shorten(text string, room int) string {
	if len(text) <= room {
		return text
	}
	head, tail := text[:room/4], text[len(text)-room*3/4:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, len(text)-len(head)-len(tail), tail), "")
}

// page keeps the first whole lines of a long read, and says where the next begins.
func page(content string, offset int) string {
	const room = maxResult - 200
	if len(content) <= maxResult {
		return content
	}
	end := cmp.Or(strings.LastIndexByte(content[:room], '\n')+1, room)
	next := offset + max(1, strings.Count(content[:end], "\n"))
	return fmt.Sprintf("%s\n[… %d more bytes. Read on with offset %d.]", strings.ToValidUTF8(content[:end], ""), len(content)-end, next)
}
