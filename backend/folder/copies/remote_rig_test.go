//go:build unix

package copies

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/tests/foldertest"
)

// remoteBench is a bench whose copy lies on a server, which is called directly.
type remoteBench struct {
	*bench
	server Copy
	// Bytes of objects that have gone up and come down, and after how many more the line breaks.
	up, down, cutAfter int64
	carried            bytes.Buffer
	// These let the server lie.
	survey  func(*api.Survey)
	wanted  func(*api.Wanted) error
	objects func(honest []byte) []byte
}

const remoteID = "0123456789abcdef"

func managerIn(data foldertest.Folder) *Manager {
	return &Manager{
		Dir: data.At("copies"), Store: checkpoint.Open(data.At("checkpoints")), OS: "linux",
		Transit: checkpoint.Open(data.At("transit")), Inboxes: data.At("inboxes"),
	}
}

func newRemoteBench(t *testing.T, hide ...string) *remoteBench {
	f := &remoteBench{bench: newBench(t, hide...), cutAfter: -1}
	f.restart()
	return f
}

// restart gives both sides a new service, on what the last one has stored.
func (f *remoteBench) restart() {
	subject := f.Subject
	subject.Holder, subject.Meter = f, f
	f.Copy = managerIn(foldertest.Folder(f.data.At("device"))).Of(subject)
	subject.Holder, subject.Sent, subject.From = nil, remoteID, "laptop"
	f.server = managerIn(foldertest.Folder(f.data.At("server"))).Of(subject)
	f.agent = foldertest.Folder(f.server.work())
}

func (f *remoteBench) inbox() Inbox { return f.server.manager.InboxOf(f.Sandbox, f.Folder) }

func (f *remoteBench) send() {
	f.t.Helper()
	must(f.t, f.Remote().Send(ctx))
	must(f.t, f.server.Ensure(ctx))
}

func (f *remoteBench) sendEdits() api.EditsSent {
	f.t.Helper()
	sent, err := f.SendEdits(ctx)
	must(f.t, err)
	return sent
}

func (f *remoteBench) applyAll() map[string]api.AppliedFile {
	f.t.Helper()
	changes := f.pending().Changes
	must(f.t, f.Remote().Bring(ctx, seen(changes...)))
	return f.apply(changes...)
}

// onServer counts what the server takes to be not applied, once it has been told.
func (f *remoteBench) onServer() int {
	f.t.Helper()
	var pending api.Pending
	must(f.t, f.Remote().Tell(ctx))
	must(f.t, f.server.List(ctx, false, &pending))
	return len(pending.Changes) + len(pending.Commits)
}

func (f *remoteBench) tryApply(changes []api.PendingChange) error {
	err := f.Remote().Bring(ctx, seen(changes...))
	if err == nil {
		_, err = f.Apply(ctx, seen(changes...), time.Now())
	}
	return err
}

func (*remoteBench) Expect(int64) {}
func (*remoteBench) Moved(int64)  {}

func (f *remoteBench) Offer(ctx context.Context, payload api.Parcel) (wanted api.Wanted, err error) {
	if payload.Purpose == api.OfferFirst {
		wanted, err = f.inbox().Offer(remoteID, payload, nil)
	} else if wanted, err = f.server.Arrived().Lacks(payload); err == nil && len(wanted.Objects) == 0 {
		if payload.Purpose == api.OfferBase {
			err = f.server.Arrived().TakeBase(payload)
		} else {
			wanted.Kept, err = f.server.Arrived().TakeEdits(ctx, payload)
		}
	}
	if f.wanted != nil && err == nil {
		err = f.wanted(&wanted)
	}
	return wanted, err
}

func (f *remoteBench) Put(_ context.Context, purpose api.OfferPurpose, objects io.Reader) error {
	if objects = (line{f, objects, &f.up}); purpose == api.OfferFirst {
		return f.inbox().Put(objects)
	}
	return f.server.Arrived().Put(objects)
}

func (f *remoteBench) Survey(ctx context.Context) (api.Survey, error) {
	survey, err := f.server.Arrived().Survey(ctx)
	if f.survey != nil {
		f.survey(&survey)
	}
	return survey, err
}

func (f *remoteBench) Get(ctx context.Context, hashes []byte) (io.ReadCloser, error) {
	objects, err := f.server.Arrived().Get(ctx, hashes)
	if f.objects != nil {
		honest, _ := io.ReadAll(objects)
		objects = bytes.NewReader(f.objects(honest))
	}
	return io.NopCloser(line{f, objects, &f.down}), err
}

type line struct {
	*remoteBench
	from  io.Reader
	count *int64
}

func (l line) Read(into []byte) (int, error) {
	if l.cutAfter == 0 {
		l.cutAfter = -1
		return 0, errors.New("cut")
	} else if l.cutAfter > 0 {
		into = into[:min(int64(len(into)), l.cutAfter)]
	}
	count, err := l.from.Read(into)
	if *l.count += int64(count); l.cutAfter > 0 {
		l.cutAfter -= int64(count)
	}
	l.carried.Write(into[:count])
	return count, err
}
