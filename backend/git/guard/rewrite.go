package guard

import (
	"slices"
	"strings"
)

// withoutSettings cuts the settings that have one of the claims out of a config.
// Where one took the place of a setting in own, that returns, and is listed in restored.
func withoutSettings(text string, claims map[string]bool, own []setting) (cleaned string, restored []setting) {
	settings := parseConfig(text)
	present := claimsOf(settings)
	replacements, inUse := map[int]string{}, map[int]bool{}
	for _, s := range settings {
		if !claims[s.claim()] {
			inUse[s.section] = true
			continue
		}
		for _, old := range own {
			if s.Key != "" && old.Key == s.Key && !present[old.claim()] {
				present[old.claim()], inUse[s.section] = true, true
				replacements[s.start] += "\t" + endLine(old.Line)
				restored = append(restored, old)
			}
		}
	}
	var out strings.Builder
	done := 0
	cut := func(start, end int, replacement string) {
		before := strings.TrimRight(text[done:max(done, start)], " \t")
		out.WriteString(before)
		if before != "" && !strings.HasSuffix(before, "\n") {
			out.WriteString("\n") // it shared a line with its header
		}
		out.WriteString(replacement)
		done = end
	}
	for _, s := range settings {
		if !claims[s.claim()] {
			continue
		}
		if s.section >= done && !inUse[s.section] {
			header := &configReader{text: text, at: s.section + len(s.Header)}
			end := header.at
			if header.next() == '\n' {
				end = header.at
			}
			cut(s.section, end, "")
		}
		cut(s.start, s.end, replacements[s.start])
	}
	return out.String() + text[done:], restored
}

// withSettings adds the settings that a config lacks, each under its own header.
func withSettings(text string, settings []setting) string {
	present := claimsOf(parseConfig(text))
	missing := slices.DeleteFunc(slices.Clone(settings), func(s setting) bool { return present[s.claim()] })
	if text = endLine(text); strings.HasSuffix(strings.TrimRight(text, "\r\n"), `\`) {
		text += "\n" // or its last value would swallow the next line
	}
	return text + render(missing)
}

func render(settings []setting) string {
	var text strings.Builder
	header := ""
	for _, s := range settings {
		if s.Header != header && s.Header != "" {
			text.WriteString(s.Header + "\n")
		}
		header = s.Header
		text.WriteString("\t" + endLine(s.Line))
	}
	return text.String()
}

func claimsOf(settings []setting) map[string]bool {
	claims := map[string]bool{}
	for _, s := range settings {
		claims[s.claim()] = true
	}
	return claims
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
