package copies

import (
	"context"
	"io"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
)

// Arrived is a copy on its server, as the device that has sent it uses it. That device decides what comes back.
type Arrived struct{ Copy }

// Arrived is for a copy that a device has sent.
func (c Copy) Arrived() Arrived { return Arrived{c} }

// Survey looks at the copy as it is now.
func (c Arrived) Survey(ctx context.Context) (survey api.Survey, err error) {
	defer c.lock()()
	s, err := c.made()
	if err != nil {
		return survey, err
	}
	err = c.withWork(func(work *checkpoint.Folder) error {
		now, err := work.Scan(ctx, c.Filter())
		if err != nil {
			return err
		}
		base, _ := work.Kept(baseName)
		if now.Missing {
			now.Tree = base // rather than have every file read as deleted
		}
		survey.Tree, survey.Agreed = now.Tree.String(), agreement(base, s.Known)
		return keepAnew(work, surveyedName, now.Tree)
	})
	if err != nil || !s.History {
		return survey, err
	}
	refs, err := c.ownRefs()
	if survey.Tips = map[string]string{}; err != nil {
		survey.Problem = err.Error()
	}
	for name, id := range refs {
		if strings.HasPrefix(name, "refs/heads/") {
			survey.Tips[name] = id
		}
	}
	return survey, nil
}

// Get returns those of the objects that the copy's store has.
func (c Arrived) Get(ctx context.Context, hashes []byte) (io.Reader, error) {
	wanted, err := checkpoint.SplitHashes(hashes)
	return &exporter{ctx: ctx, from: c.Copy, left: wanted}, err
}

// Put stores objects as they arrive.
func (c Arrived) Put(objects io.Reader) error {
	return eachBatch(objects, checkpoint.MaxExchange, func(batch checkpoint.Batch) error {
		defer c.lock()()
		if _, err := c.made(); err != nil {
			return err
		}
		return c.withWork(func(work *checkpoint.Folder) error { return work.Import(batch) })
	})
}

// Lacks says what is still wanted of a base, or of edits.
func (c Arrived) Lacks(offer api.Parcel) (wanted api.Wanted, err error) {
	defer c.lock()()
	tree, err := checkpoint.ParseHash(offer.Tree)
	if err == nil {
		_, err = c.made()
	}
	if err != nil {
		return wanted, err
	}
	err = c.withWork(func(work *checkpoint.Folder) error {
		missing, err := lacking(work, tree, func() ([]checkpoint.Entry, error) {
			if offer.Purpose != api.OfferEdits {
				return nil, nil
			}
			edits, err := editsIn(work, tree)
			return versions(edits), err
		})
		wanted.Objects = checkpoint.JoinHashes(missing)
		return err
	})
	return wanted, err
}

// TakeBase notes what the copy and its folder agree on, once it lacks nothing of that.
func (c Arrived) TakeBase(offer api.Parcel) error {
	defer c.lock()()
	if slices.ContainsFunc(offer.Known, func(id string) bool { return !transfer.IsID(id) }) {
		return api.Errorf(api.CodeInvalid, "One of the known commits has no commit's id.").
			Then("Check that both machines run the same version of Paddock.")
	}
	tree, err := checkpoint.ParseHash(offer.Tree)
	if err != nil {
		return err
	}
	s, err := c.made()
	if err == nil {
		err = c.withWork(func(work *checkpoint.Folder) error { return keepAnew(work, baseName, tree) })
	}
	if err != nil || slices.Equal(s.Known, offer.Known) {
		return err
	}
	s.Known, c.logs = offer.Known, nil
	return c.save(s)
}
