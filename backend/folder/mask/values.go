package mask

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"paddock/backend/network/secret"
	"paddock/backend/text/lazyregexp"
)

func pattern(text string) func() *regexp.Regexp {
	return lazyregexp.New(text)
}

var (
	// issuedKey matches keys that only their provider can make, so that no agent has made one up for its own use.
	issuedKey = pattern(`\b(?:(?:[sr]k_live_|sk-ant-|sk-proj-|sk-svcacct-|gh[pousr]_|github_pat_|` +
		`glpat-|pypi-AgE|xox[abprs]-|AIza|dop_v1_|shpat_)[\w-]{16,}` +
		`|(?:npm_|hf_|sk-)[A-Za-z0-9]{32,}|SG\.[\w-]{20,}\.[\w-]{20,}|AKIA[A-Z0-9]{16}\b)`)
	secretName = pattern(`(?i)(key|token|secret|passw(or)?d|passphrase|credentials?|authorization|mnemonic|extraheader|authident)s?([_.-]|$)` +
		`|(^|[_.:-])(pass|pwd|pw|pat|auth|salt|pepper|dsn|webhook)([_.-]|$)`)
	// aboutSecret is the name of a setting that only concerns a secret.
	aboutSecret = pattern(`(?i)[_.-](url|uri|file|path|dir|host|port|name|user|username|id|ttl|` +
		`expiry|expires(_in)?|expiration|lifetime|timeout|length|size|` +
		`type|mode|method|driver|provider|algorithm|prefix|header|domain|issuer|audience|enabled|region|version)$`)
	publicName = pattern(`(?i)(^|_)(public|publishable)_|^(vite|react_app)_`)
	// notAValue is a switch, a small number, a reference, a path, or a note on what to fill in.
	notAValue = pattern(`(?i)^(true|false|yes|no|on|off|null|none|nil|\d{1,5}[a-z]?|\$\{[^}]*\}|\$\(.*\)|<[^>]*>|[x*.]+|[\[{|>]-?|\[\]|\{\}|` +
		`(\.{1,2}|~)/[\w./-]*|(your|change|replace|insert)[a-z _-]*)$|^(?-i:\$[A-Z_][A-Z0-9_]*)$`)
	token = pattern(`[A-Za-z0-9+_=-]{24,}`)
)

// Passwords that the whole world knows, as a local database has them.
var commonPasswords = []string{
	"password", "pass", "secret", "root", "admin", "postgres", "mysql", "guest", "test", "dev", "example", "todo", "minioadmin",
}

func isHarmless(value string) bool {
	return value == "" || secret.HoldsPlaceholder(value) || slices.Contains(commonPasswords, strings.ToLower(value)) ||
		notAValue().MatchString(value)
}

// namesSecret reports whether a setting's name says that its value is a secret.
func namesSecret(name string) bool {
	return secretName().MatchString(name) && !aboutSecret().MatchString(name) && !isPublic(name)
}

// isPublic is true of what a build gives to every browser.
func isPublic(name string) bool {
	return publicName().MatchString(name) && !strings.Contains(strings.ToLower(name), "secret")
}

// looksRandom tells a generated token from a long name: it changes often between digits, small letters and capitals.
func looksRandom(word string) bool {
	changes, last := 0, 0
	for _, r := range word {
		class := 0
		switch {
		case unicode.IsDigit(r):
			class = 1
		case unicode.IsLower(r):
			class = 2
		case unicode.IsUpper(r):
			class = 3
		}
		if class != 0 && last != 0 && class != last {
			changes++
		}
		last = class
	}
	return len(word) >= 20 && changes*4 >= len(word) && strings.ContainsAny(word, "0123456789")
}

// isLocal reports whether a host is this machine, or a container beside it.
func isLocal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost") || host == "host.docker.internal"
}
