package copies

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const (
	// An upload that nobody takes up again is deleted after this long.
	inboxLife  = 7 * 24 * time.Hour
	maxInboxes = 200
)

// Inbox is where a server gathers a device's folder until the copy is made of it.
type Inbox struct {
	manager *Manager
	dir     string
}

// delivery is what an inbox has all of.
type delivery struct {
	Sent  string     `json:"sent"`
	Offer api.Parcel `json:"offer"`
}

// InboxOf is the same for each attempt to send that folder to a sandbox of that name.
func (m *Manager) InboxOf(sandbox, folder string) Inbox {
	key := sha256.Sum256([]byte(strings.ToLower(sandbox) + "\x00" + folder))
	return Inbox{m, filepath.Join(m.Inboxes, hex.EncodeToString(key[:12]))}
}

// SweepInboxes deletes those that were given up, and counts the rest.
func (m *Manager) SweepInboxes() (left int) {
	entries, _ := os.ReadDir(m.Inboxes) // most computers have none
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > inboxLife {
			Inbox{m, filepath.Join(m.Inboxes, entry.Name())}.Clear()
		} else {
			left++
		}
	}
	return left
}

// Clear deletes it.
func (in Inbox) Clear() {
	if err := errors.Join(in.manager.Transit.Forget(in.dir), os.RemoveAll(in.dir)); err != nil {
		slog.Warn("an upload is left", "folder", in.dir, "error", err)
	}
}

// open makes it, or puts off its deletion.
func (in Inbox) open() error {
	if _, err := os.Lstat(in.dir); err != nil && in.manager.SweepInboxes() >= maxInboxes {
		return api.Errorf(api.CodeTooLarge, "The server holds %d uploads that were never finished.", maxInboxes).
			Then("Delete %s on it.", filepath.Dir(in.manager.Inboxes))
	}
	if err := os.MkdirAll(in.dir, 0o700); err != nil {
		return errNoInbox(err)
	}
	if err := os.Chtimes(in.dir, time.Time{}, time.Now()); err != nil {
		return errNoInbox(err)
	}
	return nil
}

// with never makes one: the end of an upload that was cut off may come long after the copy is made.
func (in Inbox) with(use func(*checkpoint.Folder) error) error {
	if _, err := os.Lstat(in.dir); err != nil {
		return api.Errorf(api.CodeConflict, "The server does not expect that folder.").Then("Try again.")
	}
	return with(in.manager.Transit, in.dir, use)
}

func errNoInbox(err error) error {
	return api.Errorf(api.CodeUnavailable, "The server cannot store the folder (%v).", err).Then("Check its disk, and try again.")
}

// Offer says what is still wanted of a tree. It takes what it can from earlier copies of the same folder.
func (in Inbox) Offer(sent string, offer api.Parcel, earlier []Copy) (wanted api.Wanted, err error) {
	tree, err := checkpoint.ParseHash(offer.Tree)
	if err == nil {
		err = in.open()
	}
	if err != nil {
		return wanted, err
	}
	err = in.with(func(box *checkpoint.Folder) error {
		if wanted.All = box.Used() == 0 && len(earlier) == 0 && tree != (checkpoint.Hash{}); wanted.All {
			return nil
		}
		for {
			missing, err := lacking(box, tree, func() (entries []checkpoint.Entry, err error) {
				err = box.Walk(tree, func(_ string, entry checkpoint.Entry) { entries = append(entries, entry) })
				return entries, err
			})
			if err != nil {
				return err
			}
			if len(missing) == 0 {
				return in.seal(delivery{sent, offer})
			}
			if !borrow(box, earlier, missing) {
				wanted.Objects = checkpoint.JoinHashes(missing)
				return nil
			}
		}
	})
	return wanted, err
}

// lacking lists what to ask for next: the outline of a tree, and once that is whole and checked, the content of some entries.
func lacking(in *checkpoint.Folder, tree checkpoint.Hash, pick func() ([]checkpoint.Entry, error)) ([]checkpoint.Hash, error) {
	outline, err := in.Outline(tree)
	if err != nil || len(outline.Missing) > 0 {
		return outline.Missing, err
	}
	entries, err := pick()
	if err != nil {
		return nil, err
	}
	content, err := in.Content(entries)
	return content.Missing, err
}

func borrow(box *checkpoint.Folder, from []Copy, hashes []checkpoint.Hash) (found bool) {
	for _, c := range from {
		// What one cannot give is asked for.
		_ = c.withWork(func(work *checkpoint.Folder) error {
			taken, err := box.Take(work, hashes)
			found = found || taken > 0 && err == nil
			return err
		})
	}
	return found
}

func (in Inbox) seal(d delivery) error {
	data, err := json.Marshal(d)
	if err == nil {
		err = os.WriteFile(filepath.Join(in.dir, "delivery.json"), data, 0o600)
	}
	if err != nil {
		return errNoInbox(err)
	}
	return nil
}

// delivery is empty until all has arrived.
func (in Inbox) delivery() (d delivery) {
	if data, err := os.ReadFile(filepath.Join(in.dir, "delivery.json")); err != nil || json.Unmarshal(data, &d) != nil {
		return delivery{}
	}
	return d
}

// Has reports whether all has arrived for the copy with that id.
func (in Inbox) Has(sent string) bool { return sent != "" && in.delivery().Sent == sent }

// Put stores objects as they arrive.
func (in Inbox) Put(objects io.Reader) error {
	return eachBatch(objects, checkpoint.MaxExchange, func(batch checkpoint.Batch) error {
		return in.with(func(box *checkpoint.Folder) error {
			if box.Used() > 2*checkpoint.MaxExchange {
				return api.Errorf(api.CodeTooLarge, "Over 40 GB were sent for one folder.").Then("Give the sandbox another name.")
			}
			return box.Import(batch)
		})
	})
}

// plant makes a copy of what its device has sent.
func (c Arrived) plant(ctx context.Context) error {
	in := c.manager.InboxOf(c.Sandbox, c.Folder)
	d := in.delivery()
	if d.Sent != c.Sent {
		return api.Errorf(api.CodeConflict, "%s has not arrived from %s.", c.Folder, c.From).
			Then("Unshare it if the sandbox has it, and share it again from there.")
	}
	tree, _ := checkpoint.ParseHash(d.Offer.Tree) // Offer has read it
	err := in.with(func(box *checkpoint.Folder) error {
		return c.withWork(func(work *checkpoint.Folder) error { return work.TakeAll(box) })
	})
	if err == nil {
		err = c.withWork(func(work *checkpoint.Folder) error {
			if err := work.Plant(ctx, tree); err != nil {
				return err
			}
			return work.Keep(baseName, tree)
		})
	}
	if err != nil {
		return err
	}
	s := state{NotSent: d.Offer.NotSent, Notes: d.Offer.Notes, History: d.Offer.History, Git: d.Offer.Git}
	if s.History {
		refs, _ := c.ownRefs() // a list of the commits tells
		s.Known = slices.Compact(slices.Sorted(maps.Values(refs)))
	}
	return c.save(s)
}
