package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// matchedFields has the events that are passed on, as in Claude Code's managed settings, each with the field that its matcher is for.
var matchedFields = map[string]string{
	"PreToolUse": "tool_name", "PostToolUse": "tool_name", "PostToolUseFailure": "tool_name", "PermissionRequest": "tool_name",
	"UserPromptSubmit": "", "Stop": "", "StopFailure": "error", "SubagentStart": "agent_type", "SubagentStop": "agent_type",
	"SessionStart": "source", "SessionEnd": "reason", "PreCompact": "trigger", "PostCompact": "trigger", "Notification": "notification_type",
}

// ownHook is a hook or a status line in the person's or the project's settings for Claude Code.
type ownHook struct {
	Type      string   `json:"type"`
	Command   string   `json:"command"`
	Args      []string `json:"args"`
	Timeout   float64  `json:"timeout"`
	Async     bool     `json:"async"`
	If        string   `json:"if"`
	OnFailure string   `json:"onFailure"`

	event   string
	matcher *regexp.Regexp
}

// Each tool call starts this program twice, so patterns are compiled when they are needed.
var (
	projectVariable = lazyPattern(`\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR\}`)
	plainWord       = lazyPattern(`^[\pL\pN_./@+-]+$`)
	listOfNames     = lazyPattern(`^[\w|, -]+$`)
)

func lazyPattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// commandLine is the hook as the rules read it. Most name their script by the project's variable, which no rule could cover.
func (h ownHook) commandLine() string {
	fill := func(text string) string {
		if project := os.Getenv("CLAUDE_PROJECT_DIR"); plainWord().MatchString(project) {
			return projectVariable().ReplaceAllLiteralString(text, project)
		}
		return text
	}
	if h.Args == nil {
		return fill(h.Command)
	}
	words := slices.Concat([]string{h.Command}, h.Args)
	for i, word := range words {
		if words[i] = fill(word); !plainWord().MatchString(words[i]) {
			words[i] = "'" + strings.ReplaceAll(words[i], "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

type ownSettings struct {
	hooks      []ownHook
	statusLine ownHook
	skipped    []string // what will not run, and why
}

// readOwnSettings reads the files in Claude Code's order: hooks add up, and for the rest the last file counts.
func readOwnSettings() (own ownSettings) {
	home := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	project, disabled := filepath.Join(os.Getenv("CLAUDE_PROJECT_DIR"), ".claude"), false
	for _, path := range []string{home + "/settings.json", project + "/settings.json", project + "/settings.local.json"} {
		file := struct {
			Disabled   bool    `json:"disableAllHooks"`
			StatusLine ownHook `json:"statusLine"`
			Hooks      map[string][]struct {
				Matcher string    `json:"matcher"`
				Hooks   []ownHook `json:"hooks"`
			} `json:"hooks"`
		}{Disabled: disabled}
		content, err := os.ReadFile(path)
		if content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff"))); len(content) > 0 {
			err = json.Unmarshal(content, &file)
		}
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				own.skipped = append(own.skipped, fmt.Sprintf("those in %s (%v)", path, err))
			}
			continue
		}
		if disabled = file.Disabled; file.StatusLine.Command != "" {
			own.statusLine = file.StatusLine
		}
		for _, event := range slices.Sorted(maps.Keys(file.Hooks)) {
			for _, group := range file.Hooks[event] {
				for _, hook := range group.Hooks {
					own.add(hook, event, group.Matcher)
				}
			}
		}
	}
	if disabled {
		return ownSettings{}
	}
	return own
}

func (s *ownSettings) add(hook ownHook, event, matcher string) {
	field, passed := matchedFields[event]
	switch {
	case matcher == "*" || field == "":
		matcher = ""
	case listOfNames().MatchString(matcher):
		matcher = "^(" + strings.NewReplacer(",", "|", " ", "").Replace(matcher) + ")$"
	}
	pattern, err := regexp.Compile(matcher)
	switch {
	case !passed:
		s.skipped = append(s.skipped, "one for the event "+event)
	case hook.Type != "command":
		s.skipped = append(s.skipped, fmt.Sprintf("a %s hook of the type %q", event, hook.Type))
	case hook.If != "":
		s.skipped = append(s.skipped, fmt.Sprintf(`a %s hook with an "if"`, event))
	case err != nil:
		s.skipped = append(s.skipped, fmt.Sprintf("a %s hook with the matcher %q", event, matcher))
	default:
		hook.event, hook.matcher = event, pattern
		s.hooks = append(s.hooks, hook)
	}
}

// matching returns an event's hooks, with a command that several files name once.
func (s *ownSettings) matching(event string, fields map[string]any) (found []ownHook) {
	for _, hook := range s.hooks {
		same := func(other ownHook) bool { return other.Command == hook.Command && slices.Equal(other.Args, hook.Args) }
		if hook.event == event && hook.matcher.MatchString(firstText(fields[matchedFields[event]])) && !slices.ContainsFunc(found, same) {
			found = append(found, hook)
		}
	}
	return found
}
