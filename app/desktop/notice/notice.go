// Package notice writes text so that a system's notifications show it as it is.
package notice

import "strings"

// Escape returns a notification's title and body in the form that Wails needs on that operating system.
func Escape(goos, title, body string) (escapedTitle, escapedBody string) {
	switch goos {
	case "linux": // a body is markup, and a title is not
		return title, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	case "windows":
		return forToast(title), forToast(body)
	}
	return title, body
}

// forToast suits a text to the CDATA section in which Wails puts it unchanged.
func forToast(text string) string {
	// Windows takes a text that starts so for the name of a resource or of a bound value, and shows that instead.
	if start := strings.ToLower(strings.TrimSpace(text)); strings.HasPrefix(start, "ms-resource:") || strings.HasPrefix(start, "{") {
		text = "\u200b" + text
	}
	return strings.ReplaceAll(text, "]]>", "]]]]><![CDATA[>")
}
