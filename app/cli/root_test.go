package main

import (
	"os"
	"strings"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
)

// Scripts and other computers rely on each name in the file. Add to it, and take nothing out.
func TestReleasedNamesStay(t *testing.T) {
	names, err := os.ReadFile("testdata/names.txt")
	if err != nil {
		t.Fatal(err)
	}
	c, _ := sessiontest.New(t, "")
	root := newRoot(c)
	for line := range strings.Lines(string(names)) {
		parts := strings.Split(strings.TrimSpace(line), " --")
		command, rest, err := root.Find(strings.Fields(parts[0])[1:])
		if err != nil || len(rest) > 0 {
			t.Errorf("`%s` is gone", parts[0])
			continue
		}
		for _, released := range parts[1:] {
			name, short, _ := strings.Cut(released, "/-")
			if flag := command.Flag(name); flag == nil || short != "" && flag.Shorthand != short {
				t.Errorf("`%s` has lost --%s", parts[0], released)
			}
		}
	}
}

func TestMistakesAreRefusedBeforeTheServiceIsAsked(t *testing.T) {
	for line, want := range map[string]string{
		"ls --colour":                          "unknown flag: --colour\nSee `paddock ls --help`.",
		"ls --remote=":                         "--remote needs a name; see `paddock remote ls`",
		"--remote tower quit":                  "`paddock quit` concerns the computer that it runs on",
		"create a --on-server /srv":            "--on-server needs --remote",
		"create a --bring all":                 "--bring copies an agent's set-up",
		"create a --agent claude --bring keys": "write all, or some of instructions,skills,settings",
		"tell a":                               "give the prompt after the name",
		"wait a --timeout soon":                `"soon" is not a length of time`,
		"attach a":                             "attach needs a terminal",
		"run shell -d -- ls":                   "-d starts an agent",
		"run -- ls":                            "name the agent before --",
		"share a --move old":                   "--move takes two folders",
		"undo a --to 1 --since 2":              "Give either --to or --since.",
		"undo a --to=":                         "--to needs a checkpoint's id.",
		"checkpoints a --budget 1k":            `--budget takes a size of 1 MB or more, such as 5g, and not "1k".`,
		"ports a --forward 70000":              "70000 is not a port",
		"ports a --forward 80 --stop 80":       "port 80 is given to both --forward and --stop",
		"net allow --global a example.com":     "accepts 1 arg(s), received 2",
		"policy allow ls --sandbox=":           "the sandbox's name is empty",
		"policy rm first":                      `"first" is not a rule's id`,
		"secret grant key a --all":             "name the sandboxes, or give --all",
		"secret import .env --host a.example":  "--host needs --env",
		"mcp-server add a b":                   "give either its command, after --, or its address with --url",
		"chat a --provider other":              `there is no provider named "other"`,
		"tool a fetch":                         `there is no tool named "fetch"`,
		"clean --on-quit nothing --all":        "--on-quit only changes a setting",
		"doctor --fix --report":                "give --fix or --report, not both",
		"pair --expires 25h":                   "--expires takes between 1s and 24h",
		"serve --allow-host":                   "they need --listen",
	} {
		c, printed := sessiontest.New(t, "", strings.Fields(line)...)
		status := execute(t.Context(), c)
		if said := printed.Stderr.String(); status != 2 || !strings.Contains(said, want) || printed.Stdout.Len() > 0 {
			t.Errorf("%s: status %d, %q; want 2, %q", line, status, said, want)
		}
	}
}

func TestStatusAndOutputWithNoService(t *testing.T) {
	for _, test := range []struct {
		line, stdin    string
		status         int
		stdout, stderr string // how each begins
	}{
		{"version", "", 0, "paddock 1.2.3\n", ""},
		{"policy check --deny rm -- rm", "", 0, "deny\n", ""},
		{"--json policy check --allow ls -- ls", "", 0, `{"verdict":"allow"`, ""},
		{"ls", "", 1, "", "paddock: Paddock's service did not start"},
		{"wait a", "", 1, "", "paddock: Paddock's service did not start"},
		{"exec a -- true", "", 125, "", "paddock: Paddock's service did not start"},
		{"run shell --env-file missing.env", "", 125, "", "paddock: missing.env cannot be read"},
		{"create a --env-file missing.env", "", 1, "", "paddock: missing.env cannot be read"},
		{"tool a read", "[]", 1, `{"code":"invalid","error":"Standard input is not a JSON object.`, ""},
	} {
		c, printed := sessiontest.New(t, test.stdin, strings.Fields(test.line)...)
		c.Version = "1.2.3"
		status := execute(t.Context(), c)
		begins := func(got, want string) bool { return strings.HasPrefix(got, want) && (want == "") == (got == "") }
		stdout, stderr := printed.Stdout.String(), printed.Stderr.String()
		if status != test.status || !begins(stdout, test.stdout) || !begins(stderr, test.stderr) {
			t.Errorf("%s: status %d, output %q, errors %q", test.line, status, stdout, stderr)
		}
	}
}
