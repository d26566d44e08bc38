//go:build unix

package sftp

import (
	"encoding/binary"
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

// namesAtOnce fit in a packet of 34 KB, which every client takes, unless they are very long.
const namesAtOnce = 100

// handle is an open file or folder.
type handle struct {
	*os.File
	appends bool
}

// handles are those that a client has open, by their names.
type handles struct {
	files map[string]*handle
	last  int
}

// openFlags turns the protocol's flags into the system's.
func openFlags(wanted uint32) int {
	flags := [...]int{os.O_RDONLY, os.O_RDONLY, os.O_WRONLY, os.O_RDWR}[wanted&3]
	for bit, flag := range [...]int{os.O_APPEND, os.O_CREATE, os.O_TRUNC, os.O_EXCL} {
		if wanted&(4<<bit) != 0 {
			flags |= flag
		}
	}
	return flags
}

func (open *handles) add(path string, flags int, mode fs.FileMode) reply {
	file, err := os.OpenFile(path, flags|syscall.O_NONBLOCK, mode) // a named pipe must not hold up all else
	if err != nil {
		return status(err)
	}
	open.last++
	id := strconv.Itoa(open.last)
	open.files[id] = &handle{file, flags&os.O_APPEND != 0}
	return reply{kind: fxpHandle}.text(id)
}

func (open *handles) with(id string, do func(*handle) reply) func() reply {
	return func() reply {
		if h := open.files[id]; h != nil {
			return do(h)
		}
		return status(syscall.EBADF)
	}
}

func (open *handles) closeAll() {
	for _, h := range open.files {
		h.Close()
	}
}

func (h *handle) read(offset int64, size uint32) reply {
	body := make([]byte, 4+size)
	n, err := h.ReadAt(body[4:], offset)
	if n == 0 && err != nil {
		return status(err)
	}
	binary.BigEndian.PutUint32(body, uint32(n))
	return reply{fxpData, body[:4+n]}
}

func (h *handle) write(offset int64, data []byte) (err error) {
	if h.appends {
		_, err = h.Write(data)
	} else {
		_, err = h.WriteAt(data, offset)
	}
	return err
}

func (h *handle) list() reply {
	entries, err := h.Readdir(namesAtOnce)
	if len(entries) == 0 {
		return status(err)
	}
	names := reply{kind: fxpName}.uint32(uint32(len(entries)))
	for _, entry := range entries {
		names = names.text(entry.Name(), longName(entry)).attributes(entry)
	}
	return names
}
