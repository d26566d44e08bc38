package mirror

import (
	"bufio"
	"encoding/gob"
	"io"
	"sync"
)

// Folder is one folder on both sides.
type Folder struct {
	// Here is its path in the service's pod, and There in the keeper's container.
	Here, There string
	// ReadOnly is true if the sandbox cannot change it, so that the service's side always holds.
	ReadOnly bool
	// PodLeads is true if the pod's side holds as the mirror opens, should that be whole.
	PodLeads bool
	// Own are the names of the folders in it that the sandbox keeps to itself, beside caches.
	Own []string
	// Held are the folders that the service has, which are mirrored whatever their names.
	Held []string
}

// Room is the bytes of a disk.
type Room struct{ Size, Free int64 }

// request has one of its parts. The content of the files follows one that writes, and the reply to one that reads.
type request struct {
	Open *opening
	// Delivered says that the pod has all that the service had at the opening.
	Delivered bool
	Report    *asking
	Folder    int
	Write     []Change
	Read      []Change
}

type opening struct {
	Folders []Folder
	// Owner gets the files. Deaf says that the watcher would hear nothing of the sandbox's changes.
	Owner int
	Deaf  bool
}

type asking struct{ Thorough bool }

type reply struct {
	// News is no reply: it says that a report is worth asking for.
	News    bool
	Problem string
	// Whole says of each folder whether it was ever delivered in full.
	Whole    []bool
	Room     Room
	Changes  [][]Change
	Outcomes []outcome
}

// wire carries messages, each with any content after it.
type wire struct {
	in      *bufio.Reader // a ByteReader, which gob does not read ahead in
	decoder *gob.Decoder

	sending sync.Mutex // guards the rest
	out     *bufio.Writer
	encoder *gob.Encoder
}

func newWire(stream io.ReadWriter) *wire {
	w := &wire{in: bufio.NewReaderSize(stream, 64<<10), out: bufio.NewWriterSize(stream, 64<<10)}
	w.decoder, w.encoder = gob.NewDecoder(w.in), gob.NewEncoder(w.out)
	return w
}

func (w *wire) send(message any, content func(io.Writer) error) error {
	w.sending.Lock()
	defer w.sending.Unlock()
	err := w.encoder.Encode(message)
	if err == nil && content != nil {
		err = content(w.out)
	}
	if err != nil {
		return err
	}
	return w.out.Flush()
}
