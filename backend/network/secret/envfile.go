package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/text/lazyregexp"
	"paddock/backend/text/quantity"
)

// MaxEnvFile is the size of the largest .env file.
const MaxEnvFile = 512 << 10

// Variable is one assignment of a .env file.
type Variable struct {
	Name, Value string
	// Refers is true if a shell would have put another variable or a command's output into the value.
	Refers bool
}

var (
	assignment = lazyregexp.New(`^(?:export[\t\p{Zs}]+)?([A-Za-z_][\w.-]{0,127})[\t\p{Zs}]*=`)
	// A shell's options, or a name alone. Mixed case is more likely the rest of a key that broke over two lines.
	valueless = lazyregexp.New(`^(set([\t ]+[-+][a-zA-Z]+([\t ]+[a-z]+)?)+|(export|unset)([\t ]+[A-Za-z_]\w*)+|[A-Z_][A-Z0-9_]*|[a-z_]+)` +
		`[\t ;]*(#.*)?$`)
	comment   = lazyregexp.New(`[\t\p{Zs}]#`)
	reference = lazyregexp.New(`\$[{(]|^\$[A-Z_][A-Z0-9_]*$`)
	escapes   = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\$`, `$`, `\\`, `\`)
)

// ParseEnv reads a .env file. Of two assignments to one name the later wins.
//
// The usual library would not do: it expands $ in a value, which corrupts a
// password, and its errors quote the file. Here an error gives a line's number alone.
func ParseEnv(content []byte) ([]Variable, error) {
	if len(content) > MaxEnvFile {
		return nil, api.Errorf(api.CodeTooLarge, "A .env file can hold %s.", quantity.Size(MaxEnvFile)).Then("Check that it is the right file.")
	}
	decoded, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), content)
	text := linesAsUTF8(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)))
	if err != nil || strings.Contains(text, "\x00") {
		return nil, api.Errorf(api.CodeInvalid, "The file is not text that Paddock can read.").Then("Save it as UTF-8.")
	}
	var variables []Variable
	position := map[string]int{}
	for rest := text; ; {
		// Files that were joined have a BOM in the middle.
		if rest = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }); rest == "" {
			return variables, nil
		}
		if line, after, _ := strings.Cut(rest, "\n"); rest[0] == '#' || valueless().MatchString(line) {
			rest = after
			continue
		}
		variable, after, fault := parseAssignment(rest)
		if fault != nil {
			line := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
			return nil, api.Errorf(api.CodeInvalid, "Line %d %s.", line, fault.what).Then("%s", fault.next)
		}
		if at, seen := position[variable.Name]; seen {
			variables[at] = variable
		} else {
			position[variable.Name], variables = len(variables), append(variables, variable)
		}
		rest = after
	}
}

// linesAsUTF8 reads each line that is not UTF-8 as Windows writes Latin-1. One file can have been through two editors.
func linesAsUTF8(text string) string {
	var whole strings.Builder
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			line, _ = charmap.Windows1252.NewDecoder().String(line) // every byte has a meaning, or is replaced
		}
		whole.WriteString(line)
	}
	return whole.String()
}

type fault struct{ what, next string }

func parseAssignment(text string) (variable Variable, rest string, _ *fault) {
	match := assignment().FindStringSubmatch(text)
	if match == nil {
		return variable, "", &fault{"is not of the form NAME=VALUE", "Put # before a comment, and quotes around a value of several lines."}
	}
	variable.Name, text = match[1], text[len(match[0]):]
	line, rest, _ := strings.Cut(text, "\n")
	bare := strings.TrimLeftFunc(line, unicode.IsSpace)
	if bare == "" || !strings.ContainsAny(bare[:1], "\"'`") {
		variable.Value = strings.TrimSpace(comment().Split(line, 2)[0])
		variable.Refers = reference().MatchString(variable.Value)
	} else {
		quote, body := bare[0], text[len(line)-len(bare)+1:]
		end := ClosingQuote(body, quote)
		if end < 0 {
			return variable, "", &fault{"opens a quote that is never closed", `Close it. Between double quotes, write a backslash as \\.`}
		}
		line, rest, _ = strings.Cut(body[end+1:], "\n")
		if line = strings.TrimSpace(line); line != "" && line != ";" && line[0] != '#' {
			return variable, "", &fault{
				"has a value that goes on after its closing quote", "Put the whole value in one pair of quotes, of a kind that it does not contain.",
			}
		}
		if variable.Value = body[:end]; quote == '"' {
			variable.Refers = reference().MatchString(strings.ReplaceAll(variable.Value, `\$`, ""))
			variable.Value = escapes.Replace(variable.Value)
		}
	}
	if strings.ContainsRune(variable.Value, utf8.RuneError) {
		return variable, "", &fault{"has a value that is not UTF-8", "Save the file as UTF-8."}
	}
	return variable, rest, nil
}

// ClosingQuote finds the quote that ends a value, or returns -1. Only double quotes know escapes.
func ClosingQuote(text string, quote byte) int {
	for i := 0; i < len(text); i++ {
		if text[i] == quote {
			return i
		}
		if text[i] == '\\' && quote == '"' {
			i++
		}
	}
	return -1
}
