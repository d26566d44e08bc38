//go:build unix

package sftp

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"

	"golang.org/x/crypto/cryptobyte"
)

// The kinds of packet, from draft-ietf-secsh-filexfer-02.
const (
	fxpInit = iota + 1
	fxpVersion
	fxpOpen
	fxpClose
	fxpRead
	fxpWrite
	fxpLstat
	fxpFstat
	fxpSetstat
	fxpFsetstat
	fxpOpendir
	fxpReaddir
	fxpRemove
	fxpMkdir
	fxpRmdir
	fxpRealpath
	fxpStat
	fxpRename
	fxpReadlink
	fxpSymlink

	fxpStatus        = 101
	fxpHandle        = 102
	fxpData          = 103
	fxpName          = 104
	fxpAttrs         = 105
	fxpExtended      = 200
	fxpExtendedReply = 201
)

// The codes in a status.
const (
	statusOK          = 0
	statusEOF         = 1
	statusNoSuchFile  = 2
	statusDenied      = 3
	statusFailure     = 4
	statusBadMessage  = 5
	statusUnsupported = 8
)

var errBadMessage = errors.New("the request is cut short")

// request is the rest of a packet. A field that is missing reads as zero, and sets short.
type request struct {
	rest  cryptobyte.String
	short bool
}

func (r *request) uint32() (value uint32) {
	r.short = !r.rest.ReadUint32(&value) || r.short
	return value
}

func (r *request) uint64() (value uint64) {
	r.short = !r.rest.ReadUint64(&value) || r.short
	return value
}

func (r *request) bytes() (value []byte) {
	r.short = !r.rest.ReadBytes(&value, int(r.uint32())) || r.short
	return value
}

func (r *request) text() string { return string(r.bytes()) }

// reply is a packet's kind, and what follows its id.
type reply struct {
	kind byte
	body []byte
}

func (r reply) uint32(values ...uint32) reply {
	for _, value := range values {
		r.body = binary.BigEndian.AppendUint32(r.body, value)
	}
	return r
}

func (r reply) uint64(values ...uint64) reply {
	for _, value := range values {
		r.body = binary.BigEndian.AppendUint64(r.body, value)
	}
	return r
}

func (r reply) text(values ...string) reply {
	for _, value := range values {
		r = r.uint32(uint32(len(value)))
		r.body = append(r.body, value...)
	}
	return r
}

func status(err error) reply {
	code := uint32(statusFailure)
	switch {
	case err == nil:
		return reply{kind: fxpStatus}.uint32(statusOK).text("Success", "")
	case errors.Is(err, io.EOF):
		code = statusEOF
	case errors.Is(err, fs.ErrNotExist):
		code = statusNoSuchFile
	case errors.Is(err, fs.ErrPermission):
		code = statusDenied
	case errors.Is(err, errBadMessage):
		code = statusBadMessage
	case errors.Is(err, errors.ErrUnsupported):
		code = statusUnsupported
	}
	return reply{kind: fxpStatus}.uint32(code).text(err.Error(), "")
}

// name answers with one path.
func name(path string, err error) reply {
	if err != nil {
		return status(err)
	}
	return reply{kind: fxpName}.uint32(1).text(path, path).uint32(0)
}
