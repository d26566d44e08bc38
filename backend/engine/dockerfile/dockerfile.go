// Package dockerfile turns a Dockerfile into shell steps, so that it is built in a sandbox that has the relay and no other network.
package dockerfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

const maxInstructions = 200

// File is the part of a Dockerfile that its target needs.
type File struct {
	// Image is what it starts from, with the registry spelled out.
	Image string
	// Lines are the instructions, for a person to read. Unused are the kinds of them that have no effect on a sandbox.
	Lines, Unused []string

	stages []instructions.Stage // each starts from the one before
	lex    *shell.Lex
	// args are those given, and global those declared before the first stage.
	args, global map[string]string
}

// Parse reads a Dockerfile up to the target stage, or with none the last. It refuses what it could not build faithfully.
func Parse(text, target, arch string, args map[string]string) (*File, error) {
	parsed, err := parser.Parse(strings.NewReader(strings.ReplaceAll(text, "\r\n", "\n")))
	if err != nil {
		return nil, located(err)
	}
	if len(parsed.AST.Children) > maxInstructions {
		return nil, fmt.Errorf("it has more than %d instructions", maxInstructions)
	}
	stages, declared, err := instructions.Parse(parsed.AST, nil)
	if err != nil {
		return nil, located(err)
	}
	f := &File{lex: shell.NewLex(parsed.EscapeToken), args: args, global: map[string]string{}}
	for _, side := range []string{"TARGET", "BUILD"} {
		f.global[side+"OS"], f.global[side+"ARCH"], f.global[side+"PLATFORM"] = "linux", arch, "linux/"+arch
	}
	for _, command := range declared {
		f.Lines = append(f.Lines, command.String())
		if err := f.declare(&command, f.global, f.global); err != nil {
			return nil, err
		}
	}
	if err := f.follow(stages, strings.ToLower(target)); err != nil {
		return nil, err
	}
	for _, stage := range f.stages {
		f.Lines = append(f.Lines, stage.SourceCode)
		for _, command := range stage.Commands {
			if err := f.check(command); err != nil {
				return nil, atLine(command, err)
			}
		}
	}
	slices.Sort(f.Unused)
	f.Unused = slices.Compact(f.Unused)
	return f, nil
}

// follow goes from the target back to the image that it starts from.
func (f *File) follow(stages []instructions.Stage, target string) error {
	at := len(stages) - 1
	if target != "" {
		at = slices.IndexFunc(stages, func(stage instructions.Stage) bool { return stage.Name == target })
	}
	if at < 0 {
		return errors.New(strings.TrimSpace("it has no stage " + target))
	}
	for {
		f.stages = slices.Insert(f.stages, 0, stages[at])
		base, err := f.expand(stages[at].BaseName, f.global)
		if err != nil {
			return err
		}
		at = slices.IndexFunc(stages[:at], func(stage instructions.Stage) bool { return stage.Name != "" && strings.EqualFold(stage.Name, base) })
		if at < 0 {
			f.Image, err = FullName(base)
			return err
		}
	}
}

// FullName spells out an image's registry, so that a person sees it, and no name reads as one of Podman's transports, such as dir:/etc.
func FullName(image string) (string, error) {
	ref, err := reference.ParseNormalizedNamed(strings.TrimSpace(image))
	if err != nil || image == "scratch" {
		return "", fmt.Errorf("“%.100s” is not the name of an image", image)
	}
	return ref.String(), nil
}

func (f *File) check(command instructions.Command) error {
	line := fmt.Sprint(command)
	switch command := command.(type) {
	case *instructions.RunCommand:
		if err := command.Expand(func(word string) (string, error) { return word, nil }); err != nil {
			return err
		}
		for _, mount := range instructions.GetMounts(command) {
			if mount.Type != instructions.MountTypeCache && mount.Type != instructions.MountTypeTmpfs {
				return fmt.Errorf("RUN --mount=type=%s is not supported", mount.Type)
			}
		}
		for _, name := range command.FlagsUsed {
			f.Unused = append(f.Unused, "RUN --"+name)
		}
		for _, file := range command.Files {
			line += "\n" + file.Data + file.Name
		}
	case *instructions.CopyCommand:
		if command.From != "" {
			return errors.New("COPY --from is not supported")
		}
		if command.Parents || command.ExcludePatterns != nil {
			return errors.New("COPY --parents and --exclude are not supported")
		}
		for _, file := range command.SourceContents {
			line += "\n" + file.Data + file.Path
		}
	case *instructions.AddCommand:
		if command.SourceContents != nil || command.ExcludePatterns != nil || slices.ContainsFunc(command.SourcePaths, fetchedOrUnpacked) {
			return errors.New("ADD is supported only for plain files of the project")
		}
	case *instructions.ArgCommand, *instructions.EnvCommand, *instructions.WorkdirCommand, *instructions.UserCommand,
		*instructions.ShellCommand:
	default:
		f.Unused = append(f.Unused, strings.ToUpper(command.Name()))
	}
	f.Lines = append(f.Lines, line)
	return nil
}

func fetchedOrUnpacked(source string) bool {
	return slices.ContainsFunc([]string{"://", "git@", ".tar", ".tgz", ".txz", ".tbz"}, func(sign string) bool {
		return strings.Contains(source, sign)
	})
}

// declare puts an ARG's values into a scope. Its defaults see the variables in visible.
func (f *File) declare(command *instructions.ArgCommand, scope, visible map[string]string) (err error) {
	for _, arg := range command.Args {
		if given, is := f.args[arg.Key]; is {
			scope[arg.Key] = given
		} else if arg.Value != nil {
			if scope[arg.Key], err = f.expand(*arg.Value, visible); err != nil {
				return err
			}
		} else if value, is := f.global[arg.Key]; is {
			scope[arg.Key] = value
		}
	}
	return nil
}

func (f *File) expand(word string, variables map[string]string) (string, error) {
	expanded, _, err := f.lex.ProcessWord(word, shell.EnvsFromSlice(listed(variables)))
	if err == nil && len(expanded) > maxValue {
		return "", fmt.Errorf("%.40s is too long with its variables filled in", word)
	}
	return expanded, err
}

func listed(variables map[string]string) (list []string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		list = append(list, name+"="+variables[name])
	}
	return list
}

func atLine(command instructions.Command, err error) error {
	return fmt.Errorf("line %d: %w", command.Location()[0].Start.Line, err)
}

func located(err error) error {
	failure, is := errors.AsType[*parser.LocationError](err)
	if !is || len(failure.Locations) == 0 || len(failure.Locations[0]) == 0 || strings.Contains(err.Error(), "on line") {
		return err
	}
	return fmt.Errorf("line %d: %w", failure.Locations[0][0].Start.Line, err)
}
