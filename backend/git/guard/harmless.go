package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"paddock/backend/git/repo"
	"paddock/backend/internal/spelling"
)

// harmless reports whether a setting is known to run nothing.
func harmless(s setting) bool {
	section, subsection, name := s.parts()
	general := section
	if strings.Count(s.Key, ".") > 1 {
		general += ".*"
	}
	among := func(values ...string) bool { return slices.Contains(values, strings.ToLower(s.Value)) }
	switch general + " " + name {
	case "remote.* url", "remote.* pushurl", "submodule.* url", "branch.* remote", "branch.* pushremote", "remote pushdefault":
		return plainAddress(s.Value) && !strings.HasPrefix(subsection, "-")
	case "submodule.* update":
		return among("checkout", "rebase", "merge", "none")
	case "core fsmonitor":
		return among("", "true", "false", "yes", "no", "on", "off", "1", "0")
	case "extensions refstorage":
		return among("files", "reftable")
	case "receive denycurrentbranch":
		return among("refuse", "warn", "ignore", "true", "false")
	}
	return repo.HarmlessKey(s.Key)
}

var (
	// Git hands any other scheme to a program that is named after it.
	schemes   = []string{"", "http://", "https://", "ssh://", "git://", "file://", "git+ssh://", "ssh+git://"}
	scheme    = regexp.MustCompile(`^[A-Za-z0-9+.-]*(://|::)`)
	sshOption = regexp.MustCompile(`(?i)^([a-z+]+://)?([^/]*@)?\[?(-|%2d)`)
)

// plainAddress accepts the name of a remote, a path, or an address that git serves by itself.
func plainAddress(address string) bool {
	return slices.Contains(schemes, scheme.FindString(address)) && !sshOption.MatchString(address) &&
		!strings.ContainsFunc(address, unicode.IsControl)
}

// hookNames are the files that git runs from a hooks folder, as githooks(5) lists them.
var hookNames = strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
	commit-msg post-commit pre-rebase post-checkout post-merge pre-push pre-receive update proc-receive post-receive post-update
	reference-transaction push-to-checkout pre-auto-gc post-rewrite sendemail-validate fsmonitor-watchman p4-changelist
	p4-prepare-changelist p4-post-changelist p4-pre-submit post-index-change`)

// isHookName also knows the spellings that macOS and Windows would run.
func isHookName(name string) bool {
	return slices.Contains(hookNames, strings.TrimSuffix(spelling.Fold(name), ".exe"))
}
