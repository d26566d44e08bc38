package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/git/repo"
	"paddock/backend/internal/bounded"
	"paddock/backend/internal/removeall"
	"paddock/backend/link"
	"paddock/backend/text/visible"
)

const (
	writtenFile, hiddenFile = "written", "hidden"
	probeText               = "Paddock's probe\n"
)

// probeShare is a folder in which the probe does what a sandbox does in a live one.
type probeShare struct {
	loader *launch.Loader
	engine engine.Engine
	// path is on the computer.
	path string
	// hasGit is false for the empty image, which serves until one is prepared.
	hasGit bool
}

// make puts it in the data folder, as workspaces and copies are. The next service removes one that is left.
func (p *probeShare) make() (remove func(), err error) {
	p.path = filepath.Join(share.RealPath(p.loader.Home().Data), "throwaway", "share-"+launch.NewID())
	if err := os.MkdirAll(p.path, 0o700); err != nil {
		return nil, err
	}
	remove = func() { _ = removeall.Folder(p.path) }
	if err := launch.WriteFiles(p.path, map[string]string{hiddenFile: probeText}); err != nil {
		remove()
		return nil, err
	}
	return remove, nil
}

func (p *probeShare) inside() string { return share.Inside(runtime.GOOS, p.path) }

// addTo shares it with a container.
func (p *probeShare) addTo(task *launch.Task) {
	task.Mounts = []engine.Mount{{Source: p.path, Target: p.inside()}}
	task.Hello.Shares = []api.Folder{{Path: p.inside(), Mode: api.Live}}
	task.Hello.Seeds = map[string]string{repo.HomeConfig: repo.TrustAnyOwner()}
}

// try returns nil if all works.
func (p *probeShare) try(ctx context.Context, sandbox launch.Throwaway) *api.Check {
	var noMask *api.Error
	var masking sync.WaitGroup
	masking.Go(func() { noMask = p.mask(ctx, sandbox) }) // a second container, so it takes longest
	status, failure := api.Fail, p.write(ctx, sandbox)
	if failure == nil {
		status, failure = api.Warn, p.git(ctx, sandbox)
	}
	masking.Wait()
	var details, fixes []string
	for _, failed := range []*api.Error{failure, noMask} {
		if failed != nil {
			details, fixes = append(details, failed.Message), append(fixes, failed.Next)
		}
	}
	if len(details) == 0 {
		return nil
	}
	return &found("folders", "Shared folders", status, strings.Join(details, " "), strings.Join(fixes, " ")).Check
}

// cause is an error as part of a sentence.
func cause(err error) string {
	text := err.Error()
	if worded, ok := errors.AsType[*api.Error](err); ok {
		text = worded.Message
	}
	return visible.Text(strings.TrimSuffix(strings.Join(strings.Fields(text), " "), "."))
}

func (p *probeShare) write(ctx context.Context, sandbox launch.Throwaway) *api.Error {
	args := api.WriteArgs{Path: p.inside() + "/" + writtenFile, Content: probeText}
	if _, err := sandbox.Session.CallTool(ctx, link.ToolCall{Tool: "write"}, args, nil); err != nil {
		return api.Errorf(api.CodeUnavailable, "A sandbox cannot write in a shared folder as you (%s).", cause(err)).
			Then("Let the engine write to %s under your own user id: a VM must share it, and not read-only.", p.loader.Home().Data)
	}
	file, err := os.OpenFile(filepath.Join(p.path, writtenFile), os.O_RDWR, 0)
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "What a sandbox writes in a shared folder is not yours to change (%s).", cause(err)).
			Then("Use an engine on this computer that does not remap user ids, such as rootless Podman.")
	}
	file.Close()
	return nil
}

func (p *probeShare) git(ctx context.Context, sandbox launch.Throwaway) *api.Error {
	if !p.hasGit {
		return nil
	}
	const script = `cd "$0" && git init -q --template= && git add "$1" &&
		git -c user.name=Paddock -c user.email=probe@localhost commit -qm Probe`
	var said bounded.Head
	status, err := sandbox.Session.Script(ctx, link.Run{Argv: []string{"sh", "-c", script, p.inside(), writtenFile}}, &said)
	if err == nil && status == 0 {
		return nil
	}
	return api.Errorf(api.CodeUnavailable, "Git cannot commit in a shared folder (%.300s).",
		cause(cmp.Or(err, errors.New(cmp.Or(said.String(), "it gave no reason"))))).
		Then("If git is missing or broken, prepare the image again with `paddock setup`. " +
			"If it was refused something, have the engine share folders with their owners and modes.")
}

func (p *probeShare) mask(ctx context.Context, sandbox launch.Throwaway) *api.Error {
	if err := p.hide(ctx, sandbox); err != nil {
		return api.Errorf(api.CodeUnavailable, "Files cannot be kept out of a live or read-only folder (%s).", cause(err)).
			Then("That needs Linux 5.6 or later, and an engine that lets a helper container mount. Until then, share folders as copies.")
	}
	return nil
}

func (p *probeShare) hide(ctx context.Context, sandbox launch.Throwaway) error {
	if err := launch.WriteMaskSources(sandbox.BootDir); err != nil {
		return err
	}
	failures, err := mask.MountOnce(ctx, func(ctx context.Context) (io.ReadWriteCloser, error) {
		return p.loader.Mounter(ctx, p.engine, sandbox.Name, sandbox.BootDir)
	}, []link.Mount{{Folder: p.inside(), Path: []byte(hiddenFile)}})
	if err != nil {
		return err
	} else if len(failures) > 0 {
		return errors.New(failures[0].Cause)
	}
	reply, err := sandbox.Session.CallTool(ctx, link.ToolCall{Tool: "read"}, api.ReadArgs{Path: p.inside() + "/" + hiddenFile}, nil)
	var read api.ReadResult
	if err == nil {
		err = json.Unmarshal(reply.Result, &read)
	}
	if err == nil && strings.Contains(read.Content, strings.TrimSpace(probeText)) {
		return errors.New("a masked file could still be read")
	}
	return err
}
