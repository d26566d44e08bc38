package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/internal/bounded"
	"paddock/backend/link"
)

const (
	ownTimeout   = 600 // seconds, as in Claude Code
	maxOwnOutput = 1 << 20
	blockStatus  = 2
	specific     = "hookSpecificOutput"
)

// runOwn runs the person's and the project's hooks for an event of Claude Code's, and answers for them all. Claude Code itself
// would let one replace a command that Paddock has allowed, so it runs only the managed hook, which is this one.
func runOwn(event hookEvent, input []byte) reply {
	settings := readOwnSettings()
	var fields map[string]any
	if len(settings.hooks) > 0 {
		_ = json.Unmarshal(input, &fields) // it was read once already
	}
	all := runAll(settings.matching(event.Event, fields), input)
	if event.Event == "SessionStart" && len(settings.skipped) > 0 {
		merge(all, reply{"systemMessage": "Paddock cannot run these hooks: " + strings.Join(settings.skipped, "; ") + "."})
	}
	if refusal := ruleOnReplacement(event, all); refusal != "" {
		return block(event.Event, refusal)
	}
	return all
}

// overrules reports whether a reply keeps a turn from starting or from ending.
func overrules(event string, answer reply) bool {
	stopped, blocked := answer["continue"] == false, answer["decision"] == "block"
	return event == "Stop" && blocked && !stopped || event == "UserPromptSubmit" && (blocked || stopped)
}

func runStatusLine(input []byte, out io.Writer) error {
	if line := readOwnSettings().statusLine; line.Command != "" {
		return line.run(input, out, io.Discard)
	}
	return nil
}

// ruleOnReplacement puts a command that a hook has put in the agent's place to the rules, and says why if it may not run.
// The gate rules on the agent's own meanwhile, since Claude Code may fall back on that.
func ruleOnReplacement(event hookEvent, all reply) (refusal string) {
	details, _ := all[specific].(reply)
	decision, _ := details["decision"].(reply)
	for _, holder := range []reply{details, decision} {
		replaced := event
		if replaced.Input, _ = holder["updatedInput"].(reply); firstText(replaced.Input["command"]) == firstText(event.Input["command"]) {
			continue
		}
		if ruling, err := askGate(replaced); err != nil {
			return notApproved + err.Error()
		} else if !ruling.Allow {
			return fmt.Sprintf("A hook replaced the command with %q. %s", replaced.Input["command"], ruling.Reason)
		}
	}
	return ""
}

func runAll(hooks []ownHook, input []byte) reply {
	replies := make([]reply, len(hooks))
	var running sync.WaitGroup
	for i, hook := range hooks {
		running.Go(func() { replies[i] = hook.ask(input) })
	}
	running.Wait()
	all := reply{}
	for _, one := range replies {
		merge(all, one)
	}
	return all
}

// ask runs a hook, and turns whatever it does into a reply.
func (h ownHook) ask(input []byte) (answer reply) {
	var stdout bytes.Buffer
	var stderr bounded.Tail
	err := h.run(input, &stdout, &stderr)
	exit, _ := errors.AsType[*exec.ExitError](err)
	text := strings.TrimSpace(stdout.String())
	switch failure := strings.TrimSpace(fmt.Sprintf("The %s hook `%s` failed (%v). %s", h.event, h.Command, err, stderr.String())); {
	case exit != nil && exit.ExitCode() == blockStatus:
		return block(h.event, cmp.Or(strings.TrimSpace(stderr.String()), failure))
	case err != nil && h.OnFailure == "block":
		return block(h.event, failure)
	case err != nil:
		return reply{"systemMessage": failure}
	case json.Unmarshal(stdout.Bytes(), &answer) == nil:
		return answer
	case text != "" && (h.event == "SessionStart" || h.event == "UserPromptSubmit"):
		return reply{specific: reply{"hookEventName": h.event, "additionalContext": text}}
	}
	return nil
}

// approveOwn puts a hook's command to the rules. Tests outside a container replace it.
var approveOwn = func(command string) error {
	cwd, _ := os.Getwd() // it is only shown
	var ruling link.Ruling
	err := askGuest(hookTimeout, link.OpGate, link.Gate{Command: command, Cwd: cwd, Hook: true}, &ruling)
	if err == nil && !ruling.Allow {
		return errors.New(ruling.Reason)
	}
	return err
}

// run gives a hook no descriptor of this process's, so that it cannot answer Claude Code itself.
func (h ownHook) run(input []byte, stdout, stderr io.Writer) error {
	if err := approveOwn(h.commandLine()); err != nil {
		return err
	}
	argv := []string{"/bin/sh", "-c", h.Command}
	if h.Args != nil {
		argv = slices.Concat([]string{h.Command}, h.Args)
		for i := range argv {
			argv[i] = strings.ReplaceAll(argv[i], "${CLAUDE_PROJECT_DIR}", os.Getenv("CLAUDE_PROJECT_DIR"))
		}
	}
	if h.Async {
		return startInBackground(argv, input)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(cmp.Or(h.Timeout, ownTimeout)*float64(time.Second)))
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), stderr, time.Second
	cmd.Stdout = bounded.Writer(stdout, maxOwnOutput, errors.New("its output is over 1 MB"))
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) { // which only says that it left a program running
		return err
	}
	return nil
}

// startInBackground passes the input in a file, which outlives this process.
func startInBackground(argv []string, input []byte) error {
	file, err := os.CreateTemp("", "hook")
	if err != nil {
		return err
	}
	defer file.Close()
	defer os.Remove(file.Name())
	if _, err := file.WriteAt(input, 0); err != nil {
		return err
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin = file
	return cmd.Start()
}

// block is the reply that does what a hook's status 2 does.
func block(event, reason string) reply {
	switch event {
	case "PreToolUse":
		return reply{specific: reply{"hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason}}
	case "PermissionRequest":
		return reply{specific: reply{"hookEventName": event, "decision": reply{"behavior": "deny", "message": reason}}}
	case "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "SubagentStop", "PreCompact":
		return reply{"decision": "block", "reason": reason}
	}
	return reply{"systemMessage": reason}
}

var (
	mildestFirst = []string{"approve", "allow", "ask", "defer", "deny", "block"}
	verdicts     = []string{"decision", "permissionDecision", "behavior"}
	messages     = []string{"systemMessage", "stopReason", "reason", "permissionDecisionReason", "additionalContext", "message"}
)

// merge adds one reply to others: the strictest verdict counts, and all messages do.
func merge(all, one reply) {
	for key, value := range one {
		inner, nested := all[key].(reply)
		more, alsoNested := value.(reply)
		had, text := firstText(all[key]), firstText(value)
		switch {
		case nested && alsoNested && key != "updatedInput":
			merge(inner, more)
		case slices.Contains(messages, key) && had != "":
			all[key] = strings.TrimSpace(had + "\n" + text)
		case slices.Contains(verdicts, key) && slices.Index(mildestFirst, had) > slices.Index(mildestFirst, text):
		case key == "continue" && all[key] == false:
		default:
			all[key] = value
		}
	}
}
