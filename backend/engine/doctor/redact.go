package doctor

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	removed = "[removed]"
	// A shorter value, such as the 1 of DEBUG=1, is no secret, and stands all over any text.
	minSecret = 4
)

var secretName = regexp.MustCompile(`(?i)key|token|secret|passw|credential|auth|cookie`)

// secretShapes catch what Paddock was never told is secret. What their groups match is kept.
var secretShapes = []*regexp.Regexp{
	regexp.MustCompile(`(://)[^\s/]+(@)`),
	regexp.MustCompile(`(paddock://)\S+`),
	regexp.MustCompile(`(https?://[^\s?]+\?)[^\s"]+`),
	regexp.MustCompile(`(?i)(\b(?:bearer|basic) )[\w.~+/=-]{8,}`),
	regexp.MustCompile(`(?i)((?:key|token|secret|password|passwd|ticket)(?:=|\\?": ?))(?:\\?"[^"]*"|[^\s,"]+)`),
	regexp.MustCompile(`(\b)(?:sk-|gh[pousr]_|github_pat_|glpat-|npm_|xox[a-z]-|AIza|AKIA|eyJ)[\w.-]{12,}`),
	regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)`),
}

// secretsIn picks the values out of an environment that are named like secrets, and the passwords of its proxies.
func secretsIn(environment []string) (secrets []string) {
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		if secretName.MatchString(name) {
			secrets = append(secrets, value)
		}
		// By hand, as a proxy's password is often not escaped as an address needs.
		if at := strings.LastIndexByte(value, '@'); at >= 0 {
			_, rest, hasScheme := strings.Cut(value[:at], "://")
			if !hasScheme {
				rest = value[:at]
			}
			if _, password, ok := strings.Cut(rest, ":"); ok {
				unescaped, _ := url.PathUnescape(password)
				secrets = append(secrets, rest, password, unescaped)
			}
		}
	}
	return secrets
}

// redact removes the secrets from text, as they are and as logs and addresses spell them, and all that looks like one.
func redact(text string, secrets []string) string {
	var spellings []string
	for _, secret := range secrets {
		quoted := strconv.Quote(secret)
		if len(secret) >= minSecret {
			spellings = append(spellings, secret, quoted[1:len(quoted)-1], url.QueryEscape(secret), url.PathEscape(secret),
				base64.RawStdEncoding.EncodeToString([]byte(secret)))
		}
	}
	// The longest first, or a secret that starts with another would keep its end.
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, removed)
	}
	text = strings.NewReplacer(pairs...).Replace(text)
	for _, shape := range secretShapes {
		text = shape.ReplaceAllString(text, "${1}"+removed+"${2}")
	}
	return text
}
