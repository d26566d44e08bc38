package net

import (
	"io"
	"net"
)

// Connect joins in and out to an address, until either side ends.
func Connect(address string, in io.Reader, out io.Writer) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	go func() {
		defer conn.Close()
		_, _ = io.Copy(conn, in)
	}()
	_, err = io.Copy(out, conn)
	return err
}
