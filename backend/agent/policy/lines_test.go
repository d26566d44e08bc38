package policy_test

import (
	"strings"

	"pgregory.net/rapid"
)

// The grammar of generated lines. In a template, § is a command and ¶ is an argument.
// The stand-ins are ok, which is covered, and bad and `tool drop`, which never are.
var (
	plainCommands = []string{
		"ok ¶", "ok ¶ ¶", "echo ¶", "ok .", "tool keep ¶", "tool -v keep ¶", "ok ¶ 2>&1", "ok ¶ >/dev/null", "CI=¶ ok .",
	}
	compoundCommands = []string{
		"§; §", "§ && §", "§ || §", "§ | §", "§\n§", "§ & §", "( § )", "{ §; }", "! §", "if §; then §; fi", "§ # ¶\n§",
		"for v in ¶; do §; done", "case ¶ in *) §;; esac", "env §", "command §", "timeout 9 §", "echo a | xargs §", "eval §",
		"sh -c '§'", `bash -c "§"`, `find . -maxdepth 0 -exec § \;`, "ok . <<E\n¶\nE\n§", "ok . <<'E'\n¶\nE\n§", "ok . <<-E\n\t¶\n\tE\n§",
		"ok \"$(ok . <<'E'\n¶\nE\n)\"", "[ ¶ = ¶ ]", "[[ ¶ ]]", "printf ¶ ¶",
	}
	slyCommands = []string{
		"bad ¶", "tool drop ¶", "tool ¶ x", "¶ ¶", "ok ¶ >¶", "ok . &>/dev/null §", "PATH=evil §", "export PATH=evil; §",
		"for PATH in evil; do §; done", "printf -v PATH evil; §", "ok() { §; }; ok .", "[[ a || bad ]]", "! [[ a && bad ]]", "[[ ¶ -eq 1 ]]",
		"test -v ¶", "((¶))", "ok . #\\\n§", "trap '§' EXIT", "echo '§' | sh", "echo bad | xargs env",
	}
	plainArguments  = []string{"a", "-l", "bad", "'a; bad x'", `"a && bad"`, `a\;bad`, `"$v"`, "$v", "*", "{a,b}", "$((1+2))", `'$(bad x)'`}
	nestedArguments = []string{"$(§)", `"$(§)"`, "`§`", "<(§)", "${u:-¶}", `"${u:-¶}"`, "${v#¶}", "${v/a/¶}", "¶¶", `"¶"`, "'¶'", "$'¶'"}
	slyArguments    = []string{
		"$code", "$((code))", "${v[code]}", "${v:code}", "${code@P}", "${!code}", `"$code"`, "$verb", "${PATH:=evil}", "drop", "{drop,x}",
		"{$,}{code@P}", "{a,$}[code]",
	}
	// Dropped into a line anywhere, these probe for text that the parser and a shell read differently.
	noise = []string{
		"'", `"`, `\`, "`", "\\\n", "\n", "#", ";", "$", "(", ")", "{", "}", " ", "\r", "\t", "&", "E", "!", ";bad x;", "$(bad x)",
	}
)

func drawLine(t *rapid.T) string {
	line := fill(t, "§", rapid.IntRange(1, 4).Draw(t, "depth"))
	if rapid.IntRange(0, 2).Draw(t, "noisy") == 2 {
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(line)).Draw(t, "at")
			line = line[:at] + rapid.SampledFrom(noise).Draw(t, "noise") + line[at:]
		}
	}
	return line
}

func fill(t *rapid.T, template string, depth int) string {
	var line strings.Builder
	for _, r := range template {
		switch r {
		case '§':
			line.WriteString(fill(t, drawTemplate(t, depth, plainCommands, compoundCommands, slyCommands), depth-1))
		case '¶':
			line.WriteString(fill(t, drawTemplate(t, depth, plainArguments, nestedArguments, slyArguments), depth-1))
		default:
			line.WriteRune(r)
		}
	}
	return line.String()
}

func drawTemplate(t *rapid.T, depth int, plain, nested, sly []string) string {
	templates := plain
	switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
	case kind == 9 && depth >= -1:
		templates = sly
	case kind < 6 && depth > 0:
		templates = nested
	}
	return rapid.SampledFrom(templates).Draw(t, "template")
}
