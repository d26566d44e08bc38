package guest

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// A lookup does not say which port will be dialled, and only a port that is
// listened on can raise a card. So beside the ports that rules name, the guest
// listens on those of the web, SSH, git, mail and the common databases and queues.
var usualPorts = []uint16{21, 22, 25, 80, 443, 465, 587, 993, 1433, 1521, 3306, 5432, 5671, 5672, 6379, 6380, 6443, 6543, 8443, 9092, 9418, 27017}

const maxMentioned = 32

// mentionedPorts are the numbers on the command lines that hold a name, as in
// `ssh -p 2222 NAME`, and in the variables that do, as in a database's URL.
func mentionedPorts(name string) (ports []uint16) {
	for _, pid := range processes() {
		command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		variables, _ := os.ReadFile("/proc/" + pid + "/environ")
		for _, text := range append(strings.Split(string(variables), "\x00"), string(command)) {
			ports = addMentions(ports, text, name)
		}
	}
	return ports
}

func addMentions(ports []uint16, text, name string) []uint16 {
	before, after, found := strings.Cut(text, name)
	if !found {
		return ports
	}
	// What follows the name first, where a long text has many numbers.
	for number := range strings.FieldsFuncSeq(after+" "+before, func(r rune) bool { return r < '0' || r > '9' }) {
		if port, err := strconv.ParseUint(number, 10, 16); err == nil && port > 20 && len(ports) < maxMentioned && !slices.Contains(ports, uint16(port)) {
			ports = append(ports, uint16(port))
		}
	}
	return ports
}
