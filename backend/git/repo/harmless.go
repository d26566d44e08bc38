package repo

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"paddock/backend/text/lazyregexp"
)

//go:embed harmless.txt
var harmlessList string

var harmlessKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for line := range strings.Lines(harmlessList) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			for _, name := range words[1:] {
				keys[words[0]+" "+name] = true
			}
		}
	}
	return keys
})

// SplitKey splits the key of a setting, such as remote.origin.url.
func SplitKey(key string) (section, subsection, name string) {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return "", "", key
	}
	return key[:first], key[min(first+1, last):last], key[last+1:]
}

// HarmlessKey reports whether a setting is known to run nothing, whatever its value.
func HarmlessKey(key string) bool {
	section, subsection, name := SplitKey(key)
	general, keys := section, harmlessKeys()
	if strings.Count(key, ".") > 1 {
		general += ".*"
	}
	return keys[general+" "+name] || keys[general+" *"] || keys[section+"."+subsection+" *"]
}

// These harmless sections and keys stay outside. They describe one repository or one disk, need a program that
// is not carried along, such as a signer or a driver, or may hold a token.
var notCarried = strings.Fields(`credential extensions filter lfs remote
	core.bare core.filemode core.ignorecase core.precomposeunicode core.repositoryformatversion core.symlinks
	commit.gpgsign tag.gpgsign user.signingkey`)

var (
	// plainPrefix is the start of an address with no password, query or fragment. The only user that it may name is git.
	plainPrefix = lazyregexp.New(`^([a-z+]+://)?(git@)?[\w.:/~-]*$`)
	longWord    = lazyregexp.New(`[A-Za-z0-9_-]{16,}`)
	// unsafeAlias finds a shell command, options for git itself, an address, and options that take a setting or a command.
	unsafeAlias = lazyregexp.New(`^[\s"']*[!-]|://|\w@\w|[\s"'](-[cx]|--config|--exec|--push-option)`)
)

// carried reports whether a setting of the person's may go into a sandbox.
func carried(key, value string) bool {
	switch section, subsection, name := SplitKey(key); {
	case len(key) > maxSetting || len(value) > maxSetting || strings.ContainsAny(key, "\n\x00"):
		return false
	case section == "alias":
		return subsection == "" && !unsafeAlias.MatchString(value) && !mayHoldToken(value)
	case section == "url":
		// Only to HTTPS: a sandbox has no SSH keys, so a rewrite to SSH would break addresses that work.
		return (name == "insteadof" || name == "pushinsteadof") && strings.HasPrefix(subsection, "https://") &&
			plainPrefix.MatchString(subsection) && plainPrefix.MatchString(value) && !mayHoldToken(subsection+" "+value)
	case section == "merge" && subsection != "":
		return false // git refuses a driver that has a name and no command
	default:
		return HarmlessKey(key) && !slices.Contains(notCarried, section) && !slices.Contains(notCarried, key)
	}
}

func mayHoldToken(text string) bool {
	return slices.ContainsFunc(longWord().FindAllString(text, -1), func(word string) bool {
		return strings.ContainsAny(word, "0123456789") || word != strings.ToLower(word)
	})
}
