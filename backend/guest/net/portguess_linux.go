package net

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A lookup does not say which port will be dialled, and only a port that is
// listened on can raise a card. So beside the ports that rules name, the guest
// listens on those of the web, SSH, git, mail and the common databases and queues.
var usualPorts = []uint16{
	21, 22, 25, 80, 443, 465, 587, 993, 1433, 1521, 3306, 5432, 5671, 5672, 6379, 6380, 6443, 6543, 8443, 9092, 9418, 27017,
}

const maxMentioned = 32

// mentionedPorts are those that some process's command line or variables give for a name.
func mentionedPorts(name string) (ports []uint16) {
	for _, pid := range processes() {
		command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		variables, _ := os.ReadFile("/proc/" + pid + "/environ")
		ports = addMentions(ports, string(command), strings.Split(string(variables), "\x00"), name)
	}
	return ports
}

var (
	// What follows a name: `:6544`, as in an address, or ` 6544`, `", 6544` and `/6544`.
	portBehind = lazily(`^(?::|['"]?[\s,/]+['"]?)(\d+)\b`)
	// Not a bare PORT=, which is a server's own.
	portOption = lazily(`(?:\s-[a-zA-Z]*[pP]\s*|\b[pP]ort['"]?[\s=:]+['"]?|-oPort=)(\d+)\b`)
	portAhead  = lazily(`\b(\d+),\s*['"]$`) // as Node takes them
)

// lazily spares the start of each hook, which is this program too.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// addMentions takes no number that merely stands near the name: a listener on
// it would keep a server that was started by the same command from its port.
func addMentions(ports []uint16, command string, variables []string, name string) []uint16 {
	var numbers []string
	for _, text := range append(variables, strings.ReplaceAll(command, "\x00", " ")) {
		numbers = append(numbers, numbersFor(text, name)...)
	}
	for _, variable := range variables { // PGHOST goes with PGPORT
		if prefix, isHost := strings.CutSuffix(variable, "HOST="+name); isHost && prefix != "" {
			for _, other := range variables {
				if number, isPort := strings.CutPrefix(other, prefix+"PORT="); isPort {
					numbers = append(numbers, number)
				}
			}
		}
	}
	for _, number := range numbers {
		port, err := strconv.ParseUint(number, 10, 16)
		if err == nil && port > 20 && len(ports) < maxMentioned && !slices.Contains(ports, uint16(port)) {
			ports = append(ports, uint16(port))
		}
	}
	return ports
}

func numbersFor(text, name string) (numbers []string) {
	pieces, portless := strings.Split(text, name), false
	for i := 1; i < len(pieces) && name != ""; i++ {
		before, after := pieces[i-1], pieces[i]
		inAddress := strings.Contains(before[strings.LastIndexAny(before, " \n")+1:], "://")
		if match := portBehind().FindStringSubmatch(after); match != nil && (!inAddress || after[0] == ':') {
			numbers = append(numbers, match[1])
		} else if match := portAhead().FindStringSubmatch(before); match != nil {
			numbers = append(numbers, match[1])
		} else {
			portless = portless || !inAddress
		}
	}
	if portless {
		for _, match := range portOption().FindAllStringSubmatch(text, maxMentioned) {
			numbers = append(numbers, match[1])
		}
	}
	return numbers
}
