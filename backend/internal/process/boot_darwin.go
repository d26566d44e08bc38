package process

import "golang.org/x/sys/unix"

// BootID differs after each restart of the computer. It is empty if the system does not tell.
func BootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}
