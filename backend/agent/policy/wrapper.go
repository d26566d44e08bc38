package policy

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the command in its arguments.
// Only harmless options are listed: after any other, where the command starts is a guess.
type wrapper struct {
	flags    string // options that stand alone
	valued   string // options that take a value
	operands int    // arguments between the options and the command
	settings bool   // NAME=value may come before the command
	joins    bool   // the command is joined up and given to a shell
	shell    bool   // with no command, it starts a shell
}

var packageRunner = wrapper{flags: "-y --yes --no --no-install -q --quiet", shell: true}

// wrappers is keyed by program, or by program and subcommand.
var wrappers = map[string]wrapper{
	"builtin":    {},
	"busybox":    {},
	"caffeinate": {flags: "-d -i -m -s -u", valued: "-t -w"},
	"chronic":    {},
	"chroot":     {shell: true, operands: 1},
	"chrt":       {flags: "-b -f -i -o -r", operands: 1},
	"command":    {flags: "-p"},
	"doas":       {flags: "-n", valued: "-u"},
	"env":        {flags: "- -0 -i --ignore-environment", valued: "-u --unset -C --chdir", settings: true},
	"exec":       {flags: "-c"},
	"fakeroot":   {shell: true},
	"flock":      {flags: "-n -s -x --nonblock", valued: "-w --timeout", operands: 1},
	"ionice":     {flags: "-t", valued: "-c -n"},
	"ltrace":     {flags: "-c -f", valued: "-e"},
	"nice":       {flags: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", valued: "-n --adjustment"},
	"nohup":      {},
	"nsenter":    {shell: true},
	"pkexec":     {shell: true, valued: "--user"},
	"setpriv":    {},
	"setsid":     {flags: "-c -f -w --fork --wait"},
	"ssh":        {shell: true, flags: "-n -q -t -T", valued: "-i -l -p", operands: 1, joins: true},
	"stdbuf":     {valued: "-e -i -o --error --input --output"},
	"strace":     {flags: "-c -f -t", valued: "-e -s"},
	"sudo":       {flags: "-E -H -n -S --non-interactive --preserve-env", valued: "-g -u --group --user", settings: true},
	"taskset":    {flags: "-c", operands: 1},
	"time":       {flags: "-l -p -v --verbose", valued: "-f --format"},
	"timeout":    {flags: "-v --foreground --preserve-status", valued: "-k -s --kill-after --signal", operands: 1},
	"unbuffer":   {},
	"unshare":    {shell: true, flags: "-f -m -n -p -r -U"},
	"valgrind":   {flags: "-q", valued: "--leak-check --tool"},
	"watch":      {flags: "-d -t", valued: "-n --interval", joins: true},
	"xargs":      {flags: "-0 -r -t -x --null --no-run-if-empty", valued: "-a -d -I -L -n -P -s --delimiter --max-args --max-procs"},
	"xvfb-run":   {flags: "-a"},

	"bunx": packageRunner, "npx": packageRunner, "pnpx": packageRunner, "uvx": packageRunner,
	"bun x": packageRunner, "bundle exec": packageRunner, "pipenv run": packageRunner, "poetry run": packageRunner,
	"npm exe": packageRunner, "npm exec": packageRunner, "npm x": packageRunner,
	"pnpm dlx": packageRunner, "pnpm exec": packageRunner, "yarn dlx": packageRunner,
	"uv run": {
		flags:  "-m -q --all-extras --all-groups --dev --frozen --locked --no-dev --no-sync --quiet",
		valued: "--extra --group --package", shell: true,
	},
	"yarn exec": {joins: true},
}

func (s *script) readWrapper(c *call, program string) {
	if program == "command" && len(c.words) > 1 && strings.EqualFold(c.words[1].text, "-v") {
		return // only looks the name up
	}
	if c.onlyDescribesItself() {
		return
	}
	if w, ok := wrappers[program]; ok {
		s.unwrap(c, w, 1)
	} else if hasSubcommands(program) {
		for _, start := range subcommandStarts(c.words) {
			if w, ok := wrappers[program+" "+c.words[start.index].text]; ok {
				s.unwrap(c, w, start.index+1)
			}
		}
	}
}

func (s *script) unwrap(c *call, w wrapper, start int) {
	start, values := s.skipWrapperOptions(c, w, start)
	for ; start < len(c.words); start++ {
		arg := c.words[start]
		setting := w.settings && strings.Contains(arg.text, "=")
		if !setting && w.operands == 0 {
			break
		}
		if arg.many || arg.mightBeOption() {
			s.doubtWrapper(c, arg)
		}
		if setting {
			s.checkSetting(arg)
		} else {
			w.operands--
		}
	}
	command := c.words[min(start, len(c.words)):]
	switch {
	case len(command) == 0:
		if w.shell {
			s.readInput(c)
		}
	case w.joins:
		if command[0].mightBeOption() {
			s.doubtWrapper(c, command[0])
		}
		s.readCode(command...)
	case c.words[0].program() == "xargs":
		s.readWrapped(c, start, withInputArguments(command, values["-I"]))
	default:
		s.readWrapped(c, start, command)
	}
}

// skipWrapperOptions returns the index of the first word after the options, and the options' values.
func (s *script) skipWrapperOptions(c *call, w wrapper, i int) (int, map[string]string) {
	flags, valued, values := setOf(w.flags), setOf(w.valued), map[string]string{}
	for ; i < len(c.words) && strings.HasPrefix(c.words[i].text, "-"); i++ {
		arg := c.words[i]
		if arg.text == "--" {
			return i + 1, values
		}
		name, value, attached := lastOption(arg.text, flags)
		if valued[name] && !attached && i+1 < len(c.words) {
			i++
			arg, value = c.words[i], c.words[i].text
		}
		values[name] = value
		if arg.many || !flags[name] && !valued[name] || name == "-I" && !arg.known() {
			s.doubtWrapper(c, arg)
		}
	}
	return i, values
}

// lastOption splits --name=value, or passes over the flags of a cluster such as -0rn5 to reach -n and 5.
func lastOption(arg string, flags map[string]bool) (name, value string, attached bool) {
	if arg == "-" || strings.HasPrefix(arg, "--") {
		return strings.Cut(arg, "=")
	}
	letters := arg[1:]
	for len(letters) > 1 && flags["-"+letters[:1]] {
		letters = letters[1:]
	}
	return "-" + letters[:1], letters[1:], len(letters) > 1
}

func (s *script) doubtWrapper(c *call, arg word) {
	s.doubt(arg.span, hidesCommand, "With "+quote(arg.source)+" it is unclear what "+quote(c.words[0].text)+" runs.")
}

// withInputArguments adds what xargs reads from its input: in the placeholder's stead, or at the end.
// It assumes both, since a later option can cancel the placeholder.
func withInputArguments(command []word, placeholder string) []word {
	end := command[len(command)-1].span.to
	input := word{text: hole, source: "…", span: span{end, end}, many: true, splits: true}
	return append(withPlaceholder(command, placeholder), input)
}

func withPlaceholder(command []word, placeholder string) []word {
	filled := slices.Clone(command)
	if placeholder != "" {
		for i := range filled {
			filled[i].text = strings.ReplaceAll(filled[i].text, placeholder, hole)
		}
	}
	return filled
}
