package dotfiles

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/text/lazyregexp"
)

var (
	credentialName = lazyregexp.New(`(?i)^(\.env(\.(local|dev\w*|prod\w*))?|[._]netrc|\.(npmrc|pypirc|pgpass|git-credentials|claude\.json|` +
		`ssh|aws|gnupg|kube|docker)|id_(rsa|dsa|ecdsa|ed25519)|` +
		`\.?(credentials?|secrets?|tokens?|auth|oauth_creds|cookies)(\.(json|ya?ml|toml|txt))?|.*\.(pem|key|p12|pfx|jks|kdbx))$`)
	privateKey = lazyregexp.New(`PRIVATE KEY( BLOCK)?-----(\s|\\[rn])+[\w+/:-]{8}`)
	// A provider's prefix, or a name that says "key" and a value.
	keyLike = lazyregexp.New(`(?:\b(?:sk-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|AIza|AKIA|npm_|pypi-|hf_|ya29\.)|` +
		`(?i:(?:key|token|secret|password)["']?\s*[:=]\s*["']?|bearer\s+))([\w+-]{16,})`)
)

// namesCredentials says whether a path's last part is one under which credentials are commonly kept.
func namesCredentials(path string) bool { return credentialName().MatchString(filepath.Base(path)) }

// amongCredentials says whether a symlink has led to such a name, or into a hidden folder of one.
func amongCredentials(path string) bool {
	return namesCredentials(path) || slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && namesCredentials(part)
	})
}

// holdsKey passes over the likes of sk-your-key-here, which instructions are full of.
func (c Computer) holdsKey(content []byte) bool {
	if privateKey().Match(content) ||
		slices.ContainsFunc(c.Keys, func(key string) bool { return key != "" && bytes.Contains(content, []byte(key)) }) {
		return true
	}
	// The pattern is slow, and most lines have no digits.
	for line := range bytes.Lines(content) {
		isRandom := func(match [][]byte) bool { return looksRandom(match[1]) }
		if looksRandom(line) && slices.ContainsFunc(keyLike().FindAllSubmatch(line, -1), isRandom) {
			return true
		}
	}
	return false
}

// looksRandom counts the changes between letters and digits, which are few in words.
func looksRandom(text []byte) bool {
	isDigit := func(char byte) bool { return '0' <= char && char <= '9' }
	changes := 0
	for i := 1; i < len(text); i++ {
		if isDigit(text[i]) != isDigit(text[i-1]) {
			changes++
		}
	}
	return changes >= 4
}
