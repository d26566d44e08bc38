// Package addons embeds what can be layered on a sandbox's image. ID.json holds a title and
// the steps that install it as root, each with a command to run or the name of a script here.
package addons

import (
	"embed"
	"strings"
)

// Files holds the definitions and their scripts.
//
//go:embed *.json *.sh
var Files embed.FS

// Script is one of the scripts, with Unix line ends whatever the checkout has. One that is missing is empty.
func Script(name string) string {
	script, _ := Files.ReadFile(name)
	return strings.ReplaceAll(string(script), "\r\n", "\n")
}
