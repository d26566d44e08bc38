package process

import (
	"os"
	"strings"
)

// BootID differs after each restart of the computer. It is empty if the system does not tell.
func BootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
}
