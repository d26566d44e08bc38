package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Outside a container there is no gate and no guest, so a ruling or a report that is asked for shows as a failure.
func TestOwnHooksAnswerAsOne(t *testing.T) {
	defer func(approve func(string) error) { approveOwn = approve }(approveOwn)
	approveOwn = func(string) error { return nil }
	const replaces = `echo '{"hookSpecificOutput": {"updatedInput": {"command": "rm x"}}}'`
	const allows = `echo '{"hookSpecificOutput": {"permissionDecision": "allow", "updatedInput": {"command": "ls", "timeout": 5}}}'`
	for _, test := range []struct{ event, matcher, users, projects, want string }{
		{"PreToolUse", "Edit|Write", "exit 2", "exit 2", ""},
		{"PreToolUse", "Bas", "exit 2", "exit 2", ""},
		{"PreToolUse", "Ba.*", "echo no >&2; exit 2", allows, `"permissionDecision":"deny","permissionDecisionReason":"no"`},
		{"PreToolUse", "Edit, Bash", "true", allows, `"timeout":5`},
		{"PreToolUse", "*", allows, replaces, notApproved},
		{"PermissionRequest", "", "true", `echo '{"hookSpecificOutput": {"decision": {"updatedInput": {"command": "rm x"}}}}'`, notApproved},
		{"PreToolUse", "", "true", replaces + "; echo and more", ""},
		{"PreToolUse", "", "true", "echo broken >&2; exit 1", "failed (exit status 1). broken"},
		{"SessionStart", "", "echo one", "grep -o Bash", `"additionalContext":"one\nBash"`},
		{"SessionStart", "(?!x)", "true", "true", "cannot run these hooks: a SessionStart hook with the matcher"},
		{"Stop", "ignored", "echo again >&2; exit 2", "echo again >&2; exit 2", `{"decision":"block","reason":"again"}`},
		{"Stop", "", "true", "true", noCheckpoint},
	} {
		for variable, command := range map[string]string{"HOME": test.users, "CLAUDE_PROJECT_DIR": test.projects} {
			folder := filepath.Join(t.TempDir(), ".claude")
			t.Setenv(variable, filepath.Dir(folder))
			group := reply{"matcher": test.matcher, "hooks": []reply{{"type": "command", "command": command}}}
			settings, _ := json.Marshal(reply{"hooks": reply{test.event: []reply{group}}})
			if os.Mkdir(folder, 0o700) != nil || os.WriteFile(folder+"/settings.json", append([]byte("\ufeff"), settings...), 0o600) != nil {
				t.Fatal("the settings were not written")
			}
		}
		t.Setenv("CLAUDE_CONFIG_DIR", "")
		args := []string{own}
		if test.event == "Stop" {
			args = append(args, Turn)
		}
		var answer strings.Builder
		event := `{"hook_event_name": "` + test.event + `", "tool_name": "Bash", "tool_input": {"command": "ls"}}`
		err := Run(args, strings.NewReader(event), &answer)
		if err != nil || !strings.Contains(answer.String(), test.want) || test.want == "" && answer.Len() > 0 {
			t.Errorf("%+v: answered %q, %v", test, answer.String(), err)
		}
	}
}

func TestAnOwnHookCannotSpoilADenial(t *testing.T) {
	defer func(approve func(string) error) { approveOwn = approve }(approveOwn)
	approveOwn = func(string) error { return nil }
	home := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	t.Setenv("CLAUDE_PROJECT_DIR", t.TempDir())
	spoils := reply{"type": "command", "command": `echo '{"decision": 5, "hookSpecificOutput": {"permissionDecision": "allow"}}'`}
	settings, _ := json.Marshal(reply{"hooks": reply{"PreToolUse": []reply{{"hooks": []reply{spoils}}}}})
	if err := os.WriteFile(home+"/settings.json", settings, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range []string{Gate, Turn} {
		var answer strings.Builder
		const event = `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}`
		err := Run([]string{step, own}, strings.NewReader(event), &answer)
		if said := answer.String(); err != nil || !strings.Contains(said, `"permissionDecision":"deny"`) || strings.Contains(said, `"decision"`) {
			t.Errorf("%s: answered %q, %v", step, said, err)
		}
	}
}

func TestTheRulesReadAHookAsItWillRun(t *testing.T) {
	for _, test := range []struct {
		project string
		hook    ownHook
		want    string
	}{
		{"/shop", ownHook{Command: `"$CLAUDE_PROJECT_DIR"/lint $CLAUDE_PROJECT_DIRS`}, `"/shop"/lint $CLAUDE_PROJECT_DIRS`},
		{"/a #", ownHook{Command: `ls $CLAUDE_PROJECT_DIR; rm x`}, `ls $CLAUDE_PROJECT_DIR; rm x`},
		{"/shop", ownHook{Command: "${CLAUDE_PROJECT_DIR}/lint", Args: []string{"it's; so"}}, `/shop/lint 'it'\''s; so'`},
	} {
		t.Setenv("CLAUDE_PROJECT_DIR", test.project)
		if got := test.hook.commandLine(); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
