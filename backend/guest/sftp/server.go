//go:build unix

package sftp

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	version = 3
	// OpenSSH's limits, which no client exceeds.
	maxPacket = 256 << 10
	maxData   = maxPacket - 1024
)

// OpenSSH's extensions.
const (
	extRename = "posix-rename@openssh.com"
	extLink   = "hardlink@openssh.com"
	extSync   = "fsync@openssh.com"
	extLimits = "limits@openssh.com"
)

// Serve answers requests, in their order, until the input ends. Relative paths start at the working directory.
func Serve(in io.Reader, out io.Writer) error {
	open := &handles{files: map[string]*handle{}}
	defer open.closeAll()
	input, output, buffer := bufio.NewReader(in), bufio.NewWriter(out), make([]byte, maxPacket)
	for {
		if _, err := io.ReadFull(input, buffer[:4]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		size := binary.BigEndian.Uint32(buffer)
		if size < 5 || size > maxPacket {
			return fmt.Errorf("an SFTP packet must hold 5 to %d bytes, and not %d", maxPacket, size)
		}
		if _, err := io.ReadFull(input, buffer[:size]); err != nil {
			return err
		}
		r := &request{rest: buffer[1:size]}
		id, answer := r.uint32(), reply{}
		if buffer[0] == fxpInit { // it has the version in place of an id
			id, answer = version, reply{kind: fxpVersion}.text(extRename, "1", extLink, "1", extSync, "1", extLimits, "1")
		} else if do := parse(open, buffer[0], r); r.short {
			answer = status(errBadMessage)
		} else {
			answer = do()
		}
		header := append(binary.BigEndian.AppendUint32(nil, uint32(5+len(answer.body))), answer.kind)
		_, _ = output.Write(binary.BigEndian.AppendUint32(header, id)) // Flush reports a failure
		_, _ = output.Write(answer.body)
		if err := output.Flush(); err != nil {
			return err
		}
	}
}

// parse reads a whole request, and returns what carries it out. Each starts with a path, a handle or an extension's name.
func parse(open *handles, kind byte, r *request) func() reply {
	switch first := r.text(); kind {
	case fxpOpen:
		flags, wanted := r.uint32(), r.attributes()
		return func() reply { return open.add(first, openFlags(flags), wanted.modeOr(0o666)) }
	case fxpOpendir:
		return func() reply { return open.add(first, os.O_RDONLY|syscall.O_DIRECTORY, 0) }
	case fxpClose:
		return open.with(first, func(h *handle) reply {
			delete(open.files, first)
			return status(h.Close())
		})
	case fxpRead:
		offset, size := r.uint64(), r.uint32()
		return open.with(first, func(h *handle) reply { return h.read(int64(offset), min(size, maxData)) })
	case fxpWrite:
		offset, data := r.uint64(), r.bytes()
		return open.with(first, func(h *handle) reply { return status(h.write(int64(offset), data)) })
	case fxpReaddir:
		return open.with(first, (*handle).list)
	case fxpFstat:
		return open.with(first, func(h *handle) reply { return described(h.Stat()) })
	case fxpFsetstat:
		wanted := r.attributes()
		return open.with(first, func(h *handle) reply { return status(wanted.apply(h.Name(), h.File)) })
	case fxpExtended:
		return parseExtension(open, first, r)
	default:
		return parseOnPath(kind, first, r)
	}
}

func parseOnPath(kind byte, path string, r *request) func() reply {
	switch kind {
	case fxpStat:
		return func() reply { return described(os.Stat(path)) }
	case fxpLstat:
		return func() reply { return described(os.Lstat(path)) }
	case fxpSetstat:
		wanted := r.attributes()
		return func() reply { return status(wanted.apply(path, nil)) }
	case fxpMkdir:
		wanted := r.attributes()
		return func() reply { return status(os.Mkdir(path, wanted.modeOr(0o777))) }
	case fxpRemove:
		return func() reply { return status(syscall.Unlink(path)) }
	case fxpRmdir:
		return func() reply { return status(syscall.Rmdir(path)) }
	case fxpRealpath:
		return func() reply { return name(realPath(path)) }
	case fxpReadlink:
		return func() reply { return name(os.Readlink(path)) }
	case fxpRename:
		return joining(renameIfFree, path, r.text())
	case fxpSymlink: // OpenSSH has the target first, against the draft, and clients follow it
		return joining(os.Symlink, path, r.text())
	}
	return unsupported(r)
}

func parseExtension(open *handles, extension string, r *request) func() reply {
	switch extension {
	case extRename:
		return joining(syscall.Rename, r.text(), r.text())
	case extLink:
		return joining(os.Link, r.text(), r.text())
	case extSync:
		return open.with(r.text(), func(h *handle) reply { return status(h.Sync()) })
	case extLimits:
		return func() reply { return reply{kind: fxpExtendedReply}.uint64(maxPacket, maxData, maxData, 0) }
	}
	return unsupported(r)
}

func unsupported(r *request) func() reply {
	r.short = false // nobody knows its fields
	return func() reply { return status(errors.ErrUnsupported) }
}

func joining(do func(from, to string) error, from, to string) func() reply {
	return func() reply { return status(do(from, to)) }
}

func renameIfFree(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return syscall.Rename(from, to)
}

// realPath allows the last name to be missing, as when scp asks about the folder that it will make.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		folder, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = folder + "/" + path // Join would resolve .. by the letter
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = filepath.EvalSymlinks(filepath.Dir(filepath.Clean(path)))
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	return resolved, err
}
