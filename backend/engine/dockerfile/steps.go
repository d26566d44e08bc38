package dockerfile

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// Staged is where the steps find the files that they copy. Whoever runs them unpacks the Context's archive there.
const Staged = "/.paddock-context"

// maxValue bounds a word with its variables filled in, which could double with each line.
const maxValue = 32 << 10

// asUser runs a command as $user, with that user's own home. The guest has moved the home of one that has the agent's uid.
const asUser = `name=${user%%:*} group=${user#*:}
[ "$group" != "$user" ] || group=$(id -g "$name" 2>/dev/null || echo 0)
HOME=$(grep -E "^($name:|[^:]*:[^:]*:$name:)" /etc/passwd | head -n 1 | cut -d: -f6)
[ ! -d "/home/$name" ] || HOME=/home/$name
export HOME="${HOME:-/}"
if id "$name" >/dev/null 2>&1; then groups=--init-groups; else groups=--clear-groups; fi
if setpriv --reuid 0 true 2>/dev/null; then exec setpriv --reuid "$name" --regid "$group" $groups "$@"; fi
exec su -p -s /bin/sh "$name" -c 'exec "$0" "$@"' -- "$@"`

// copyInto copies its arguments to $to, as COPY does: a folder's content, and not the folder.
const copyInto = `for from; do
	[ -z "$owner" ] || chown -R -h "$owner" "$from"
	[ -z "$mode" ] || chmod -R "$mode" "$from"
	if [ -d "$from" ]; then
		if [ ! -d "$to" ]; then mkdir -p "$to"; [ -z "$owner" ] || chown "$owner" "$to"; fi
		find "$from" -mindepth 1 -maxdepth 1 -exec sh -ec 'cp -af "$@" "$0"' "$to" {} +
	else
		mkdir -p "${to%/*}/"
		cp -af "$from" "$to"
	fi
done`

// Step is a shell script that root runs.
type Step struct{ Title, Run string }

// builder is the state of a build between two instructions.
type builder struct {
	*File
	context *Context
	// image has the variables of the image, set those of ENV, and declared the stage's ARGs.
	image, set, declared map[string]string
	workdir, user        string
	shell                []string
	steps                []Step
}

// Steps returns the scripts that build the file on an image with these variables, and the variables that it sets.
// It puts what they copy into the context's archive.
func (f *File) Steps(image map[string]string, context *Context) (steps []Step, env map[string]string, err error) {
	b := &builder{File: f, context: context, image: image, set: map[string]string{}, workdir: "/", shell: []string{"/bin/sh", "-c"}}
	for _, stage := range f.stages {
		b.declared = map[string]string{}
		for _, command := range stage.Commands {
			if err := b.apply(command); err != nil {
				return nil, nil, atLine(command, err)
			}
		}
	}
	return b.steps, b.set, nil
}

func (b *builder) variables() map[string]string {
	all := maps.Clone(b.declared)
	maps.Copy(all, b.image)
	maps.Copy(all, b.set)
	return all
}

func (b *builder) apply(command instructions.Command) (err error) {
	variables := b.variables()
	switch command := command.(type) {
	case *instructions.ArgCommand:
		return b.declare(command, b.declared, variables)
	case *instructions.EnvCommand:
		for _, pair := range command.Env {
			if b.set[pair.Key], err = b.expand(pair.Value, variables); err != nil {
				return err
			}
		}
	case *instructions.ShellCommand:
		b.shell = command.Shell
	case *instructions.UserCommand:
		b.user, err = b.expand(command.User, variables)
	case *instructions.WorkdirCommand:
		folder, err := b.expand(command.Path, variables)
		b.workdir = b.absolute(folder)
		b.add(command, fmt.Sprintf("[ -d %s ] || { mkdir -p %[1]s; chown %s %[1]s; }", quote(b.workdir), quote(cmp.Or(b.user, "0"))))
		return err
	case *instructions.RunCommand:
		b.run(command)
	case *instructions.CopyCommand:
		return b.copy(command, command.SourcesAndDest, command.Chown, command.Chmod)
	case *instructions.AddCommand:
		return b.copy(command, command.SourcesAndDest, command.Chown, command.Chmod)
	}
	return err
}

func (b *builder) add(command instructions.Command, script string) {
	b.steps = append(b.steps, Step{fmt.Sprintf("%.80s", strings.Join(strings.Fields(fmt.Sprint(command)), " ")), "set -e\n" + script})
}

func (b *builder) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(b.workdir, name)
}

func (b *builder) run(command *instructions.RunCommand) {
	argv, script := command.CmdLine, ""
	if command.PrependShell {
		line := strings.Join(command.CmdLine, " ")
		if alone := len(command.Files) == 1 && parser.MustParseHeredoc(line) != nil; !alone {
			for _, file := range command.Files {
				line += "\n" + file.Data + file.Name
			}
		} else if line = command.Files[0].Data; command.Files[0].Chomp {
			line = parser.ChompHeredocContent(line)
		}
		if strings.HasPrefix(line, "#!") && command.Files != nil {
			script = fmt.Sprintf("printf %%s %s >%s/script; chmod 755 %[2]s/script\n", quote(line), Staged)
			line = Staged + "/script"
		}
		argv = append(append([]string{}, b.shell...), line)
	}
	env := maps.Clone(b.declared)
	maps.Copy(env, b.set)
	script += fmt.Sprintf("cd %s\nset -- env %s %s\n", quote(b.workdir), quote(listed(env)...), quote(argv...))
	if b.user == "" || b.user == "root" || b.user == "0" {
		b.add(command, script+`exec "$@"`)
	} else {
		b.add(command, script+"user="+quote(b.user)+"\n"+asUser)
	}
}

func (b *builder) copy(command instructions.Command, files instructions.SourcesAndDest, owner, mode string) (err error) {
	words := append([]string{files.DestPath, owner, mode}, files.SourcePaths...)
	for i := range words {
		if words[i], err = b.expand(words[i], b.variables()); err != nil {
			return err
		}
	}
	var staged []string
	for _, source := range words[3:] {
		names, err := b.context.add(source)
		if err != nil {
			return err
		}
		staged = append(staged, names...)
	}
	for _, file := range files.SourceContents {
		if file.Expand {
			raw := shell.NewLex('\\')
			raw.SkipProcessQuotes = true
			if file.Data, _, err = raw.ProcessWord(file.Data, shell.EnvsFromSlice(listed(b.variables()))); err != nil {
				return err
			}
		}
		name, err := b.context.addText(file.Path, file.Data)
		if err != nil {
			return err
		}
		staged = append(staged, name)
	}
	to := b.absolute(words[0])
	if len(staged) > 1 || strings.HasSuffix(words[0], "/") || path.Base(words[0]) == "." {
		to += "/"
	}
	b.add(command, fmt.Sprintf("to=%s owner=%s mode=%s\ncd %s\nset -- %s\n%s",
		quote(to), quote(words[1]), quote(words[2]), Staged, quote(staged...), copyInto))
	return nil
}

// quote takes any text, which the shell libraries refuse to quote for a POSIX shell if it has a line end.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
