package enginecontract

import (
	"bufio"
	"context"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/doctor"
	"paddock/backend/engine/image"
)

// flawed is a real engine with a fault. Its prepared image is the small one, which has no git.
type flawed struct {
	engine.Complete
	s subject
	// share alters the mount of the probe's folder.
	share func(*engine.Mount)
	// idleMounter reports success, and mounts nothing.
	idleMounter bool
}

func (f flawed) ImageID(ctx context.Context, ref string) (string, error) {
	if ref == f.s.loader.ImageRef(agent.Default) {
		return f.s.image, nil
	}
	return f.Complete.ImageID(ctx, ref)
}

func (f flawed) Run(ctx context.Context, spec engine.Spec) error {
	spec.Mounts = slices.Clone(spec.Mounts)
	for i, mount := range spec.Mounts {
		if f.share != nil && strings.HasPrefix(filepath.Base(mount.Source), "share-") {
			f.share(&spec.Mounts[i])
		}
	}
	return f.Complete.Run(ctx, spec)
}

func (f flawed) Mounter(ctx context.Context, spec engine.Spec) (io.ReadWriteCloser, error) {
	if !f.idleMounter {
		return f.Complete.Mounter(ctx, spec)
	}
	ours, theirs := net.Pipe()
	go func() {
		for lines := bufio.NewScanner(theirs); lines.Scan(); {
			_, _ = io.WriteString(theirs, "null\n") // the probe's result tells
		}
	}()
	return ours, nil
}

// probeFindsFaults needs only one engine, since the faults are added. The scenarios have the probe pass on each.
func probeFindsFaults(s subject) {
	if !s.info.Rootless {
		return
	}
	elsewhere := s.folder("").Source
	for _, c := range []struct {
		engine      flawed
		status      api.CheckStatus
		says, lacks []string
	}{
		{flawed{}, api.Warn, []string{"Git cannot commit", "not found", "paddock setup"}, []string{"cannot write", "kept out"}},
		{
			flawed{share: func(mount *engine.Mount) { mount.ReadOnly = true }, idleMounter: true}, api.Fail,
			[]string{"cannot write in a shared folder as you", "read-only", "a masked file could still be read", "share folders as copies"}, nil,
		},
		{
			flawed{share: func(mount *engine.Mount) { mount.Source = elsewhere }, idleMounter: true}, api.Fail,
			[]string{"not yours to change"}, nil,
		},
	} {
		c.engine.Complete, c.engine.s = s.Complete, s
		open := func(context.Context, string) (engine.Engine, error) { return c.engine, nil }
		checker := doctor.Checker{Open: open, Loader: s.loader, Images: &image.Manager{Open: open, Loader: s.loader}, DataDir: s.home.Data}
		checks := checker.Run(ctx, s.info.Endpoint)
		at := slices.IndexFunc(checks, func(check api.Check) bool { return check.ID == "folders" })
		if at < 0 || checks[0].Status != api.OK {
			s.t.Fatalf("wanted %q, got %+v", c.says, checks)
		}
		text := checks[at].Detail + " " + checks[at].Fix
		equal(s.t, "the status of: "+text, checks[at].Status, c.status)
		for _, part := range slices.Concat(c.says, c.lacks) {
			equal(s.t, part+" in: "+text, strings.Contains(text, part), slices.Contains(c.says, part))
		}
	}
}
