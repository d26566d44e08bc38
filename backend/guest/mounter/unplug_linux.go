package mounter

import (
	"net"
	"slices"

	"golang.org/x/sys/unix"
)

// Unplug takes down every interface of the calling thread's network but its loopback. It may be repeated.
func Unplug() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, it := range interfaces {
		if it.Flags&net.FlagLoopback != 0 {
			continue
		}
		// An ifinfomsg that changes the flag IFF_UP to nothing.
		down := message{unix.RTM_NEWLINK, unix.NLM_F_ACK, slices.Concat(native32(0), native32(it.Index), native32(0), native32(unix.IFF_UP))}
		if err := tellKernel(unix.NETLINK_ROUTE, down); err != nil {
			return err
		}
	}
	return nil
}
