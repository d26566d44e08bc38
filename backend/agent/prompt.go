package agent

import (
	"regexp"
	"strings"
	"unicode"

	"paddock/backend/text/visible"
)

// ConversationArgs take up a conversation. There are none for the empty id.
func (d Definition) ConversationArgs(id string) []string {
	if id == "" {
		return nil
	}
	return filled(d.Conversation, "{id}", id)
}

// PromptArgs start the agent on a prompt that has been through AsText.
func (d Definition) PromptArgs(text string) []string { return filled(d.Prompt, "{prompt}", text) }

func filled(args []string, placeholder, value string) (all []string) {
	for _, arg := range args {
		all = append(all, strings.ReplaceAll(arg, placeholder, value))
	}
	return all
}

var (
	// An agent takes these for a command of its own, a shell command or a note, even after blanks.
	commandLike = regexp.MustCompile(`(?i)^(?:[/!#&$?:]|(?:exit|quit|-)$)`)
	// One word may be a subcommand. Enter after a last word like these would complete it, or break the line.
	openEnded = regexp.MustCompile(`^\S+$|\s[@$/:#]\S*$|\\$`)
)

// AsText words a prompt so that a terminal agent passes it to its model, whether it is typed or given as an argument.
func AsText(prompt string) string {
	var text strings.Builder
	for _, r := range strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(prompt)) {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			text.WriteString(visible.Text(string(r)))
		} else {
			text.WriteRune(r)
		}
	}
	plain := text.String()
	if commandLike.MatchString(plain) {
		plain = "Prompt: " + plain
	}
	if openEnded.MatchString(plain) {
		plain += " "
	}
	return plain
}
