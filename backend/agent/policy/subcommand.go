package policy

import "strings"

// globalOptions lists, for programs with subcommands, the options before the subcommand that take a value.
var globalOptions = map[string]map[string]bool{
	"bun":       setOf("--cwd"),
	"bundle":    nil,
	"cargo":     setOf("-C -Z --color --config"),
	"docker":    setOf("-c -H -l --config --context --host --log-level"),
	"gh":        setOf("-R --repo"),
	"git":       setOf("-C -c --attr-source --config-env --git-dir --namespace --shallow-file --super-prefix --work-tree"),
	"go":        setOf("-C"),
	"helm":      setOf("-n --kube-context --kubeconfig --namespace"),
	"kubectl":   setOf("-n -s --cluster --context --kubeconfig --namespace --server --user"),
	"npm":       setOf("-C -w --loglevel --prefix --registry --workspace"),
	"pipenv":    nil,
	"pnpm":      setOf("-C -F --dir --filter"),
	"podman":    setOf("-c --connection --log-level --root --url"),
	"poetry":    setOf("-C --directory"),
	"systemctl": setOf("-H -M --host --machine"),
	"uv":        setOf("--directory --project"),
	"yarn":      setOf("--cwd"),
}

func hasSubcommands(program string) bool {
	_, ok := globalOptions[program]
	return ok
}

// position is a word that a call reaches with nothing but options in front of it.
type position struct {
	index int
	guess bool // only if an option that is not known takes a value, or an expansion is an option
}

// optionEnds returns every such position, in order.
func optionEnds(words []word) []position {
	const unreached, guessed, certain = 0, 1, 2
	program := words[0].program()
	reach := make([]int, len(words)+2)
	reach[1] = certain
	var found []position
	for i := 1; i < len(words); i++ {
		if reach[i] == unreached {
			continue
		}
		found = append(found, position{i, reach[i] == guessed})
		step := func(by, how int) { reach[i+by] = max(reach[i+by], min(reach[i], how)) }
		switch w := words[i]; {
		case globalOptions[program][w.text]:
			step(2, certain)
			if i+1 < len(words) && words[i+1].many {
				step(1, guessed)
			}
		case strings.HasPrefix(w.text, "-") || program == "cargo" && strings.HasPrefix(w.text, "+"):
			step(1, certain)
			// The list for git is complete.
			if !strings.Contains(w.text, "=") && (program != "git" || !w.known()) {
				step(2, guessed)
			}
		case w.mightBeOption():
			step(1, guessed)
			step(2, guessed)
		}
	}
	return found
}

// maxPositions bounds the work for a call with very many leading options.
const maxPositions = 32

// subcommandStarts returns the positions that may hold the subcommand. Past the bound, the call asks.
func subcommandStarts(words []word) []position {
	var starts []position
	for _, at := range optionEnds(words) {
		if w := words[at.index]; len(starts) < maxPositions && (!strings.HasPrefix(w.text, "-") || w.splits) {
			starts = append(starts, at)
		}
	}
	return starts
}
