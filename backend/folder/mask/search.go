package mask

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"paddock/backend/network/secret"
)

// span is a secret in a text.
type span struct {
	start, end int
	// name is its variable's, and value is what a program that reads the file gets.
	name, value string
	// host is where the file itself says that it goes.
	host      string
	commented bool
}

var (
	assignment = pattern(`(?m)^[ \t]*([#;]+[ \t]*)?(?:export[ \t]+|-[ \t]+)?["']?(//[^\s="']+|[\w.@-]+)["']?[ \t]*[=:][ \t]*`)
	jsonMember = pattern(`()"([^"\n]{1,200})"\s*:\s*`)
	// The password ends at the last @, as people leave that unescaped.
	login      = pattern(`(?i)\b([a-z][a-z0-9+.-]*)://([^\s/:@"']*)(?::([^\s/"']*))?@([\w.-]+|\[[0-9a-f:]+\])(:\d+)?`)
	parameter  = pattern(`(?i)[?&;]\s*(?:[\w-]*(?:password|token|secret|key)|pwd|sig)=([^\s&;"']+)`)
	pemKey     = pattern(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|\z)`)
	netrcEntry = pattern(`\b(machine|password)\s+("[^"\n]*"|\S+)`)
	pgpassLine = pattern(`(?m)^(?:[^:\s]*:){4}([^\r\n]+)`)
	lineEnd    = pattern(`[ \t]+#|\r|\n`)
)

// search finds the secrets of one text. Unlike secret.ParseEnv it gives up on no line, and reads comments too.
type search struct {
	text   string
	format format
	spans  []span
	// assigned has every value, secret or not.
	assigned []span
}

func findSecrets(text string, f format) (secrets []span, variables []secret.Variable) {
	s := &search{text: text, format: f}
	s.readAssignments()
	for _, value := range s.assigned {
		if !value.commented {
			variables = append(variables, secret.Variable{Name: value.name, Value: value.value})
		}
		s.checkAssigned(value)
	}
	s.findLogins()
	for _, at := range slices.Concat(pemKey().FindAllStringIndex(text, -1), issuedKey().FindAllStringIndex(text, -1)) {
		if f != dotenv || !isPublic(s.around(at[0]).name) {
			s.add(at[0], at[1], "")
		}
	}
	for _, at := range parameter().FindAllStringSubmatchIndex(text, -1) {
		s.add(at[2], at[3], "")
	}
	switch f {
	case dotenv:
		s.findRandom()
	case logins:
		s.findPasswords()
	default:
	}
	return s.outermost(), variables
}

func (s *search) readAssignments() {
	start, isJSON := assignment(), strings.HasPrefix(strings.TrimSpace(s.text), "{")
	if isJSON {
		start = jsonMember()
	}
	reached := 0
	for _, at := range start.FindAllStringSubmatchIndex(s.text, -1) {
		rest := s.text[at[1]:]
		if at[0] < reached || rest == "" || isJSON && rest[0] != '"' {
			continue
		}
		value := span{start: at[1], end: len(s.text), name: s.text[at[4]:at[5]], commented: at[3] > at[2]}
		if end := lineEnd().FindStringIndex(rest); end != nil {
			value.end = value.start + end[0]
		}
		value.end = value.start + len(strings.TrimRight(s.text[value.start:value.end], " \t"))
		if strings.ContainsAny(rest[:1], "\"'`") {
			// A quote in a comment must not swallow the lines after it.
			if end := secret.ClosingQuote(rest[1:], rest[0]); end >= 0 && (!value.commented || !strings.Contains(rest[:end+1], "\n")) {
				value.start, value.end = at[1]+1, at[1]+1+end
			}
		}
		value.value, reached = s.text[value.start:value.end], value.end
		s.assigned = append(s.assigned, value)
	}
}

func (s *search) checkAssigned(value span) {
	name, host := value.name, ""
	if registry, isNpm := strings.CutPrefix(name, "//"); isNpm {
		host, _, _ = strings.Cut(registry, "/")
		name = name[strings.LastIndex(name, ":")+1:]
	}
	isAddress := strings.Contains(value.value, "://") && !strings.HasPrefix(value.value, "{") // whose secret parts are found one by one
	// Git's user.signingkey and the like name a key, and hold none.
	if !namesSecret(name) || isAddress || s.format == toolConfig && strings.HasSuffix(strings.ToLower(name), "key") {
		return
	}
	start := value.start
	if at := strings.LastIndex(value.value, " "); strings.EqualFold(name, "extraheader") {
		start += at + 1 // git must still find a header there
	}
	s.add(start, value.end, host)
}

// findLogins finds the passwords and tokens in addresses.
func (s *search) findLogins() {
	for _, at := range login().FindAllStringSubmatchIndex(s.text, -1) {
		scheme, user, host := s.text[at[2]:at[3]], s.text[at[4]:at[5]], strings.Trim(s.text[at[8]:at[9]], "[]")
		if s.format == dotenv && isLocal(host) {
			continue
		}
		goesTo := ""
		if s.format != dotenv && strings.HasPrefix(scheme, "http") {
			goesTo = s.text[at[8]:at[1]]
		}
		hasPassword := at[6] < at[7] && s.text[at[6]:at[7]] != "x-oauth-basic"
		if hasPassword {
			s.addEscaped(at[6], at[7], goesTo)
		}
		if looksRandom(user) || issuedKey().MatchString(user) || !hasPassword && len(user) >= 20 && !strings.Contains(user, ".") {
			s.addEscaped(at[4], at[5], goesTo)
		}
	}
}

func (s *search) addEscaped(start, end int, host string) {
	if value, err := url.PathUnescape(s.text[start:end]); s.add(start, end, host) && err == nil {
		s.spans[len(s.spans)-1].value = value
	}
}

// findRandom finds tokens under any name, and under none.
func (s *search) findRandom() {
	for _, value := range s.assigned {
		// As in base64, whose slashes would cut it into short pieces.
		if !isPublic(value.name) && len(value.value) >= 32 && !strings.ContainsAny(value.value, ": .") &&
			looksRandom(value.value) && !isID(value.name) {
			s.add(value.start, value.end, "")
		}
	}
	for _, at := range token().FindAllStringIndex(s.text, -1) {
		start, value := at[0], s.around(at[1]-1)
		start = max(start, value.start)
		isHostName := strings.HasPrefix(s.text[at[1]:], ".") && strings.HasSuffix(s.text[:start], "://")
		if at[1]-start >= 24 && looksRandom(s.text[start:at[1]]) && !isPublic(value.name) &&
			!isID(value.name) && !isHostName && !isLocalAddress(value.value) {
			s.add(start, at[1], "")
		}
	}
}

func isID(name string) bool { return strings.HasSuffix(strings.ToLower(name), "_id") }

func isLocalAddress(value string) bool {
	address, err := url.Parse(value)
	return err == nil && address.Host != "" && isLocal(address.Hostname())
}

func (s *search) findPasswords() {
	host := ""
	for _, at := range netrcEntry().FindAllStringSubmatchIndex(s.text, -1) {
		if s.text[at[2]:at[3]] == "machine" {
			host = s.text[at[4]:at[5]]
		} else {
			s.add(at[4], at[5], host)
			host = ""
		}
	}
	for _, at := range pgpassLine().FindAllStringSubmatchIndex(s.text, -1) {
		s.add(at[2], at[3], "")
	}
}

// around is the assigned value that holds a position, or none.
func (s *search) around(position int) span {
	at, _ := slices.BinarySearchFunc(s.assigned, position+1, func(value span, after int) int { return cmp.Compare(value.end, after) })
	if at < len(s.assigned) && s.assigned[at].start <= position {
		return s.assigned[at]
	}
	return span{commented: true}
}

func (s *search) add(start, end int, host string) (added bool) {
	if isHarmless(s.text[start:end]) {
		return false
	}
	in := s.around(start)
	s.spans = append(s.spans, span{
		start: start, end: end, name: in.name, value: s.text[start:end], host: host, commented: in.commented && in.name != "",
	})
	return true
}

// outermost sorts the spans, and joins those that overlap.
func (s *search) outermost() (spans []span) {
	slices.SortStableFunc(s.spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	for _, next := range s.spans {
		if last := len(spans) - 1; last >= 0 && next.start < spans[last].end {
			spans[last].end = max(spans[last].end, next.end)
		} else {
			spans = append(spans, next)
		}
	}
	return spans
}
