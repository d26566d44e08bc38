package setupcache

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"paddock/backend/internal/bounded"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/text/quantity"
)

// Each of the guest's two looks at its files has this long.
const patience = 10 * time.Minute

// recorder is the guest's program, between its look before a set-up and the one after. It ends with the link.
type recorder struct {
	input  *io.PipeWriter
	output *io.PipeReader
	cancel context.CancelFunc
}

// startRecorder returns once the set-up may start.
func startRecorder(l *sandbox.Link) (*recorder, error) {
	ctx, cancel := context.WithCancel(l.Context)
	theirInput, input := io.Pipe()
	output, theirOutput := io.Pipe()
	go func() {
		var complaint bounded.Head
		run := link.Run{Argv: []string{link.GuestPath, link.SnapshotCommand, link.SnapshotRecord}, Root: true}
		code, err := l.Collect(ctx, run, theirInput, theirOutput, &complaint)
		if err == nil && code != 0 {
			err = errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "paddock-guest: "), "its recording was ended"))
		}
		theirOutput.CloseWithError(err)
		theirInput.Close()
	}()
	r := &recorder{input, output, cancel}
	defer time.AfterFunc(patience, r.close).Stop()
	if _, err := io.ReadFull(output, make([]byte, 1)); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *recorder) close() {
	r.cancel()
	r.output.Close()
}

// save writes the archive to a file, and shows it to read on the way.
func (r *recorder) save(leftOut []string, to *os.File, read func(io.Reader) error) (size int64, err error) {
	defer time.AfterFunc(patience, r.close).Stop()
	list, _ := json.Marshal(leftOut)               // text always encodes
	_, _ = io.Copy(r.input, bytes.NewReader(list)) // if it has ended, its output says why
	archive := io.TeeReader(r.output, bounded.Writer(to, maxResult, errors.New("it is larger than "+quantity.Size(maxResult))))
	if err := read(archive); err != nil {
		return 0, err
	}
	if _, err := io.Copy(io.Discard, archive); err != nil { // its exit code comes last
		return 0, err
	}
	size, err = to.Seek(0, io.SeekCurrent)
	return size, errors.Join(err, to.Chmod(0o644), to.Sync())
}
