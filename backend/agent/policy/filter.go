package policy

import (
	"regexp"
	"strings"
	"sync"

	"paddock/backend/text/lazyregexp"
)

// This file knows the text filters whose operands, and not only options, can run or write.

var (
	// It is compiled on first use, since every command of the program would wait for that.
	harmlessSedScript = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(sedScriptPattern()) })
	harmlessSedOption = lazyregexp.New(`^(?:-[nErsuz]*e?|--quiet|--silent|--regexp-extended|--expression)$`)
	riskyAwkProgram   = lazyregexp.New(`(?s)system|@|\\\n|(?:^|[^|])\|(?:[^|]|$)|print.*>`)
	uniqValuedOptions = setOf("-f -s -w")
)

// sedScriptPattern describes scripts that only select and substitute. It accepts no delimiter
// inside brackets, where versions of sed disagree about whether it ends the expression.
func sedScriptPattern() string {
	expression := func(delimiter string) string {
		member := `(?:\[:[a-z]+:\]|[^\[\]\n^` + delimiter + `])`
		return `(?:\\.|\[\^?` + member + `+\]|[^\\\[\n` + delimiter + `])*`
	}
	commands := `[pdqnNgGhHxPD=]`
	for _, d := range []string{"/", `\|`, "#", ",", "@", ":"} {
		commands += `|s` + d + expression(d) + d + `(?:\\.|[^\\\n` + d + `])*` + d + `[gpiI0-9]*`
	}
	address := `(?:[0-9]+(?:~[0-9]+)?|\$|\+[0-9]+|/` + expression("/") + `/I?)`
	selection := `(?:` + address + `(?:,` + address + `)?)? *!? *`
	command := `(?:` + selection + `\{ *)*` + selection + `(?:` + commands + `)?[ }]*`
	return `^ *` + command + `(?:[;\n] *` + command + `)*$`
}

func (s *script) checkSed(c *call) {
	sawScript, scriptNext := false, false
	for i := 1; i < len(c.words); i++ {
		switch arg := c.words[i]; {
		case scriptNext || !sawScript && !arg.mightBeOption():
			// After -i, BSD sed takes an empty backup suffix.
			sawScript, scriptNext = scriptNext || arg.text != "", false
			if !arg.known() || len(arg.text) > maxPattern || !harmlessSedScript().MatchString(arg.text) {
				s.addRisk(c, i)
			}
		case harmlessSedOption.MatchString(arg.text):
			scriptNext = strings.HasSuffix(arg.text, "e") || arg.text == "--expression"
		case arg.text == "-i" || arg.text == "--in-place" || strings.HasPrefix(arg.text, "-i."):
			s.addRisk(c, i)
		case arg.mightBeOption():
			// It may be or take a script, so nothing after it can be told apart.
			s.addRisk(c, i)
			s.addRisk(c, len(c.words)-1)
		}
	}
}

func (s *script) checkAwk(c *call) {
	for i := 1; i < len(c.words); i++ {
		switch arg := c.words[i]; {
		case arg.many:
			s.addRisk(c, i)
		case arg.text == "-F" || arg.text == "-v":
			if i+1 < len(c.words) && !c.words[i+1].many {
				i++
			}
		case strings.HasPrefix(arg.text, "-F") || strings.HasPrefix(arg.text, "-v"):
		case arg.mightBeOption():
			s.addRisk(c, i)
			s.addRisk(c, len(c.words)-1)
		default:
			if !arg.known() || riskyAwkProgram.MatchString(arg.text) {
				s.addRisk(c, i)
			}
			return
		}
	}
}

// checkUniq finds a second operand, which uniq overwrites.
func (s *script) checkUniq(c *call) {
	operands, optionsEnded := 0, false
	for i := 1; i < len(c.words); i++ {
		switch arg := c.words[i]; {
		case arg.many || operands > 0:
			s.addRisk(c, i)
		case optionsEnded || arg.text == "-" || !strings.HasPrefix(arg.text, "-"):
			operands++
		case uniqValuedOptions[arg.text] && i+1 < len(c.words) && !c.words[i+1].many:
			i++
		default:
			optionsEnded = mightMatch("--", arg.text)
		}
	}
}
