package copies

import (
	"bufio"
	"context"
	"errors"
	"io"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// Holder is the server on which a copy lies. Nothing that it answers is trusted.
type Holder interface {
	Offer(ctx context.Context, offer api.Parcel) (api.Wanted, error)
	// Put sends the objects that an offer with that purpose was asked for.
	Put(ctx context.Context, purpose api.OfferPurpose, objects io.Reader) error
	Survey(ctx context.Context) (api.Survey, error)
	Get(ctx context.Context, hashes []byte) (io.ReadCloser, error)
}

// Meter hears how a transfer goes. It may be called after that has failed.
type Meter interface {
	// Expect says that about this much is still to come.
	Expect(bytes int64)
	Moved(bytes int64)
}

const (
	// A round finds one more level of folders, and a few more fetch what those hold.
	maxRounds = 220
	// How much a store is locked for at a time.
	exportSize = 1 << 20
)

func (c Remote) errOverreach() error {
	return api.Errorf(api.CodeForbidden, "The server asked for content that is no part of what was offered of %s. None of that was sent.",
		c.Folder).
		Then("Check that nobody else controls the server.")
}

func (c Remote) errStalled() error {
	return api.Errorf(api.CodeUnavailable, "The transfer of %s gets no further: the same content is missing again and again.", c.Folder).
		Then("Check the server's disk, and try again.")
}

// upload repeats an offer until the server wants nothing more. It sends the tree's outline and the content of
// those entries, and nothing else, whatever it is asked for.
func (c Remote) upload(ctx context.Context, offer api.Parcel, tree checkpoint.Hash, entries []checkpoint.Entry) (api.Wanted, error) {
	var all []checkpoint.Hash
	err := c.withWork(func(mirror *checkpoint.Folder) (err error) {
		all, err = objectsOf(mirror, tree, entries)
		return err
	})
	unsent := make(map[checkpoint.Hash]bool, len(all))
	for _, hash := range all {
		unsent[hash] = true
	}
	offer.Tree = tree.String()
	for round := 0; err == nil && round < maxRounds; round++ {
		wanted, err := c.Holder.Offer(ctx, offer)
		if err != nil || !wanted.All && len(wanted.Objects) == 0 {
			return wanted, err
		}
		hashes, err := checkpoint.SplitHashes(wanted.Objects)
		if wanted.All {
			hashes = all
		}
		for _, hash := range hashes {
			switch fresh, offered := unsent[hash]; {
			case !offered:
				return api.Wanted{}, c.errOverreach()
			case !fresh:
				return api.Wanted{}, c.errStalled()
			}
			unsent[hash] = false
		}
		if err == nil {
			err = c.put(ctx, offer.Purpose, hashes)
		}
		if err != nil {
			return api.Wanted{}, err
		}
	}
	if err == nil {
		err = c.errStalled()
	}
	return api.Wanted{}, err
}

// objectsOf lists what a store has of a tree's outline and of the content of those entries, each once.
func objectsOf(in *checkpoint.Folder, tree checkpoint.Hash, entries []checkpoint.Entry) ([]checkpoint.Hash, error) {
	outline, err := in.Outline(tree)
	if err != nil {
		return nil, err
	}
	content, err := in.Content(entries)
	trees := make(map[checkpoint.Hash]bool, len(outline.Held))
	for _, hash := range outline.Held {
		trees[hash] = true
	}
	for _, hash := range content.Held {
		if !trees[hash] { // a file can have the very bytes of a tree
			outline.Held = append(outline.Held, hash)
		}
	}
	return outline.Held, err
}

func (c Remote) put(ctx context.Context, purpose api.OfferPurpose, hashes []checkpoint.Hash) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	err := c.withWork(func(mirror *checkpoint.Folder) error {
		c.Meter.Expect(mirror.Weigh(hashes))
		return nil
	})
	if err != nil {
		return err
	}
	return c.Holder.Put(ctx, purpose, metered{&exporter{ctx: ctx, from: c.Copy, left: hashes}, c.Meter})
}

// exporter reads objects out of a copy's store, which is never locked while the network is waited for.
type exporter struct {
	ctx           context.Context
	from          Copy
	left          []checkpoint.Hash
	buffer, ready []byte
}

func (e *exporter) Read(into []byte) (int, error) {
	for len(e.ready) == 0 {
		if len(e.left) == 0 {
			return 0, io.EOF
		}
		err := e.ctx.Err()
		if err == nil {
			err = e.from.withWork(func(work *checkpoint.Folder) (err error) {
				e.buffer, e.left, err = work.Export(e.buffer[:0], e.left, exportSize)
				return err
			})
		}
		if e.ready = e.buffer; err != nil {
			e.ready = nil
			return 0, err
		}
	}
	count := copy(into, e.ready)
	e.ready = e.ready[count:]
	return count, nil
}

type metered struct {
	io.Reader
	meter Meter
}

func (m metered) Read(into []byte) (int, error) {
	count, err := m.Reader.Read(into)
	m.meter.Moved(int64(count))
	return count, err
}

// eachBatch hands on objects that hold up to room bytes. What has arrived whole is handed on even if the rest is cut off.
func eachBatch(objects io.Reader, room int64, keep func(checkpoint.Batch) error) error {
	for from := bufio.NewReaderSize(objects, 256<<10); ; {
		batch, broke := checkpoint.ReadBatch(from, room)
		if room -= batch.Size; len(batch.Hashes) > 0 {
			if err := keep(batch); err != nil {
				return err
			}
		}
		switch _, worded := errors.AsType[*api.Error](broke); {
		case errors.Is(broke, io.EOF):
			return nil
		case worded || errors.Is(broke, context.Canceled):
			return broke
		case broke != nil:
			return api.Errorf(api.CodeLost, "The transfer broke off.").Then("Try again: it goes on where it stopped.")
		}
	}
}
