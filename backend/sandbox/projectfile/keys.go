// Package projectfile knows paddock.toml: what it may ask for, the person's answers to that and to the
// folder's other offers, and how what was accepted becomes a sandbox's settings.
package projectfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/distribution/reference"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/network/relay"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/setup"
	"paddock/backend/text/quantity"
)

// key is one setting that the file may hold.
type key struct {
	name, label string
	// read checks a value as the file has it, and stores it.
	read func(value any) error
	// value is the setting as the file would have it, or nil if it is not set.
	value func() any
}

// keysOf binds the keys to settings. The agent can write the file, so this list is all that it can ever ask for.
func keysOf(s *api.ProjectSettings) []key {
	return []key{
		text("setup", "Run once", &s.Setup, setup.Command),
		text("image", "Image", &s.Image, checkImage),
		limit("cpus", "Cores", &s.CPUs, quantity.Number, func(cores float64) any { return cores }),
		limit("memory", "Memory", &s.Memory, quantity.Bytes, exactSize),
		limit("disk", "Disk", &s.Disk, quantity.Bytes, exactSize),
		limit("pids", "Processes", &s.Pids, wholeNumber, func(count int64) any { return count }),
		text("idle", "Stop when idle", &s.Idle, func(text string) (string, error) {
			_, err := quantity.Duration(text)
			return text, err
		}),
		toggle("browser", "Browser", &s.Browser),
		toggle("unattended", "Deny all cards", &s.Unattended),
		text("approval", "Ask at least as", &s.Approval, oneOf(api.Allowlist, api.ApprovalAlways)),
		list("allow", "Allow commands", &s.Allow, pattern(api.Allow)),
		list("deny", "Deny commands", &s.Deny, pattern(api.Deny)),
		text("net", "Network", &s.Net, oneOf(api.NetNone, api.NetAsk)),
		list("hosts", "Allow hosts", &s.Hosts, relay.PublicPattern),
		list("hide", "Hide files", &s.Hide, func(glob string) (string, error) {
			_, err := share.Globs([]string{glob}, nil)
			return glob, err
		}),
		variables(&s.Env),
	}
}

// refused says what each of the other flags would do, which is for the person alone to choose.
var refused = map[string]string{
	"isolation": "choose host isolation", "engine": "choose an engine", "remote": "choose a computer", "on-server": "share a folder",
	"folder": "share a folder", "folders": "share a folder", "share": "share a folder", "project": "share another project's workspace",
	"share-deps": "let the sandbox write this computer's own packages", "show": "let files with keys in",
	"unhide": "let hidden files in", "env-file": "read a file that may hold keys", "secret": "grant a key", "secrets": "grant a key",
	"agent": "choose the agent, whose key comes with it", "bring": "copy your own agent's set-up", "ssh-agent": "use your SSH keys",
	"containers": "weaken the container", "unprotected": "give up undo", "ephemeral": "have a sandbox removed",
	"name": "name the sandbox", "trust": "accept itself", "yes": "answer for you",
}

const maxEntries = 200

// entryError is a mistake in one entry of a list or a table, which may have a line of its own.
type entryError struct {
	entry string
	error
}

func (e entryError) Unwrap() error { return e.error }

func mistake(message, next string) error {
	return api.Errorf(api.CodeInvalid, "%s", message).Then("%s", next)
}

func text[T ~string](name, label string, target *T, check func(string) (T, error)) key {
	return key{name, label, func(value any) (err error) {
		given, isText := value.(string)
		if !isText {
			return mistake(name+" takes text.", "Put it in quotes.")
		}
		*target, err = check(given)
		return err
	}, func() any { return unlessZero(string(*target)) }}
}

func toggle(name, label string, target *bool) key {
	return key{name, label, func(value any) error {
		var isBool bool
		if *target, isBool = value.(bool); !isBool {
			return mistake(name+" takes true or false.", "Write it without quotes.")
		}
		return nil
	}, func() any { return unlessZero(*target) }}
}

func limit[T int64 | float64](name, label string, target *T, parse func(string) (T, error), write func(T) any) key {
	return key{name, label, func(value any) (err error) {
		if *target, err = parse(fmt.Sprint(value)); err == nil && *target <= 0 {
			return mistake("A cap must be above 0.", "Leave it out for the default.")
		}
		return err
	}, func() any {
		if *target == 0 {
			return nil
		}
		return write(*target)
	}}
}

func list(name, label string, target *[]string, check func(string) (string, error)) key {
	return key{name, label, func(value any) error {
		entries, isList := value.([]any)
		if !isList {
			entries = []any{value}
		}
		if len(entries) > maxEntries {
			return mistake(fmt.Sprintf("%s takes %d entries at most.", name, maxEntries), "Use wider patterns.")
		}
		for _, entry := range entries {
			given, isText := entry.(string)
			if !isText {
				return mistake(name+" takes a list of text.", "Write it like "+name+` = ["a", "b"].`)
			}
			checked, err := check(given)
			if err != nil {
				return entryError{given, err}
			}
			*target = append(*target, checked)
		}
		return nil
	}, func() any {
		var entries []any
		for _, entry := range *target {
			entries = append(entries, entry)
		}
		if entries == nil {
			return nil
		}
		return entries
	}}
}

func variables(target *map[string]string) key {
	return key{"env", "Set variables", func(value any) error {
		table, isTable := value.(map[string]any)
		if !isTable {
			return mistake("env is a table.", `Write [env], and below it lines like NAME = "value".`)
		}
		*target = map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(table)) {
			switch table[name].(type) {
			case string, int64, bool:
				(*target)[name] = fmt.Sprint(table[name])
			default:
				return entryError{name, mistake(fmt.Sprintf("The variable %.80q takes text.", name), "Put it in quotes. Other keys go above [env].")}
			}
			if err := sandbox.CheckEnv(map[string]string{name: (*target)[name]}); err != nil {
				return entryError{name, err}
			}
		}
		return nil
	}, func() any {
		if len(*target) == 0 {
			return nil
		}
		table := map[string]any{}
		for name, value := range *target {
			table[name] = value
		}
		return table
	}}
}

func unlessZero[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func oneOf[T ~string](a, b T) func(string) (T, error) {
	return func(text string) (T, error) {
		if T(text) != a && T(text) != b {
			return "", api.Errorf(api.CodeInvalid, "A project can ask for %q or %q, and not for %.40q.", a, b, text).
				Then("Choose any other mode yourself, with its flag.")
		}
		return T(text), nil
	}
}

func pattern(effect api.Verdict) func(string) (string, error) {
	return func(text string) (string, error) {
		return text, policy.CheckRule(api.Rule{Effect: effect, Pattern: text})
	}
}

func wholeNumber(text string) (int64, error) {
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, api.Errorf(api.CodeInvalid, "%.40q is not a whole number.", text).Then("Write one like 512.")
	}
	return count, nil
}

func exactSize(bytes int64) any {
	switch {
	case bytes%quantity.GB == 0:
		return fmt.Sprint(bytes/quantity.GB, "g")
	case bytes%quantity.MB == 0:
		return fmt.Sprint(bytes/quantity.MB, "m")
	}
	return fmt.Sprint(bytes, "b")
}

// checkImage spells the registry out, so that the person sees it and no name reads as one of Podman's transports, such as dir:/etc.
// The engine pulls from outside the relay, so that registry must not be on this computer or its network.
func checkImage(text string) (string, error) {
	ref, err := reference.ParseNormalizedNamed(strings.TrimSpace(text))
	if err != nil {
		return "", api.Errorf(api.CodeInvalid, "%.80q is not the name of an image.", text).Then("Write one like docker.io/library/node:24.")
	}
	if registry := reference.Domain(ref); registry != "localhost" { // which is how Podman names an image that it has
		if _, err := relay.PublicPattern(registry); err != nil {
			return "", api.Errorf(api.CodeInvalid, "The registry %s is not on the internet.", registry).
				Then("Name the image yourself, with --image.")
		}
	}
	return ref.String(), nil
}
