package kubernetes

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	guestbuilds "paddock/assets/guest"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/link"
	"paddock/backend/link/mirror"
	"paddock/backend/text/visible"
)

// attachment is what the service holds of a pod. It is replaced, never changed.
type attachment struct {
	record
	// life ends all streams to the pod, together: a link without its mirror would let commands run that no checkpoint sees.
	// It is nil for a pod that this service has not reached.
	life context.Context
	end  context.CancelFunc
	pair *mirror.Pair
	seal link.Seal
	// keep is false of a throw-away pod, and recorder is set for one that is to be committed.
	keep     bool
	recorder *recorder
}

func (a *attachment) alive() bool { return a != nil && a.life != nil && a.life.Err() == nil }

func (e *Engine) attached(name string) *attachment {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.pods[name]
}

// replace ends the streams of what it replaces.
func (e *Engine) replace(name string, next *attachment) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if old := e.pods[name]; old.alive() && (next == nil || next.life != old.life) {
		old.end()
	}
	if e.pods[name] = next; next == nil {
		delete(e.pods, name)
	}
}

func packedGuest() (fs.File, error) { return guestbuilds.OpenPacked(runtime.GOARCH) }

// placeGuest is run with the size of the compressed guest. It puts that where the sandbox wants it, so that the mirror need not.
// head reads no further than that.
const placeGuest = `echo && mkdir -p ` + link.KeeperBoot + ` && cd ` + link.KeeperDir + ` && t=guest.$$ && ` +
	`head -c "$0" | gzip -d >$t && chmod 755 boot $t && ln $t $t.hook && mv $t.hook boot/hook && mv $t boot/guest && ` +
	`exec boot/guest ` + link.KeepCommand

// errNotYet is a container that takes no exec so far.
type errNotYet struct{ error }

// keeper is the stream to a keeper's program.
type keeper struct {
	*bufio.Reader
	io.WriteCloser
}

// openKeeper starts this service's own keeper in a pod, which is sealed unless its sandbox runs already.
func (e *Engine) openKeeper(life context.Context, r record, running bool) (k keeper, seal link.Seal, err error) {
	guest, err := e.guest()
	if err != nil {
		return k, seal, err
	}
	defer guest.Close()
	info, err := guest.Stat()
	if err != nil {
		return k, seal, err
	}
	stream := e.open(life, kube.Command{
		Pod: label(r.Name), Container: keeperContainer, Argv: []string{"sh", "-c", placeGuest, fmt.Sprint(info.Size())},
	})
	k = keeper{bufio.NewReader(stream), stream}
	defer time.AfterFunc(2*time.Minute, func() { k.Close() }).Stop()
	if _, err := k.ReadByte(); err != nil {
		return k, seal, errNotYet{err}
	}
	sealing := link.Sealing{}
	for _, folder := range r.Folders {
		sealing.Folders = append(sealing.Folders, path.Base(folder.There))
	}
	if !running {
		sealing.Probe = e.fence.probe.Addr().String()
	}
	// If these fail, the read tells why.
	_, _ = io.Copy(k, guest)
	_ = json.NewEncoder(k).Encode(sealing)
	line, err := k.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &seal)
	}
	if err != nil {
		k.Close()
		return k, seal, api.Errorf(api.CodeUnavailable, "Paddock could not start its helper in the pod: %s", kube.Quote(err.Error())).
			Then("Check that the remote's image has sh, head and gzip, and try again.")
	}
	return k, seal, nil
}

// mirror opens the mirror, which admits a sandbox that has yet to start.
func (e *Engine) mirror(a *attachment, k keeper, running bool) (err error) {
	a.pair, err = mirror.Open(k, mirror.Options{
		Folders: a.Folders, Staging: e.staging(), Owner: os.Getuid(), Running: running,
		Deaf: e.settings.RuntimeClass != "", // gVisor passes no events from one container to another
	})
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "The sandbox's files could not be put on its volume: %s", kube.Quote(err.Error())).
			Then("Try again. If the volume is too small, make a sandbox with a larger --disk.")
	}
	go func() {
		<-a.pair.Ended()
		a.end()
	}()
	return nil
}

// follow ends the streams to a pod that has ended, since those to a lost node would only fall silent.
func (e *Engine) follow(a *attachment) {
	for a.life.Err() == nil {
		err := e.cluster.AwaitPods(a.life, kube.Named(label(a.Name)), false, func(pods []corev1.Pod) (bool, error) {
			if len(pods) == 0 {
				return true, nil
			}
			e.witness(a.Name, &pods[0])
			return string(pods[0].UID) != a.Pod || pods[0].DeletionTimestamp != nil || finished(&pods[0]), nil
		})
		if err == nil {
			a.end()
		}
		select {
		case <-time.After(time.Second):
		case <-a.life.Done():
		}
	}
}

// reach returns the attachment of a pod that runs, and makes one if the last has ended.
func (e *Engine) reach(ctx context.Context, name string) (*attachment, error) {
	old := e.attached(name)
	switch {
	case old.alive():
		return old, nil
	case old == nil || old.life != nil && !old.keep:
		return nil, api.Errorf(api.CodeConflict, "The pod %s has ended.", label(name)).Then("Try again.")
	}
	a := &attachment{record: old.record, seal: old.seal, keep: true}
	a.life, a.end = context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, a.end)()
	go e.follow(a)
	k, _, err := e.openKeeper(a.life, a.record, true)
	if early, unanswered := errors.AsType[errNotYet](err); unanswered {
		err = api.Errorf(api.CodeNoEngine, "Its node does not answer: %s", kube.Quote(early.Error())).
			Then("Paddock keeps trying, and starts it on another node if the cluster gives that one up.")
	}
	if err == nil {
		err = e.mirror(a, k, true)
	}
	if err != nil {
		a.end()
		return nil, err
	}
	e.replace(name, a)
	return a, nil
}

// Dial implements engine.Runner.
func (e *Engine) Dial(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	a, err := e.reach(ctx, name)
	if err != nil {
		return nil, err
	}
	return e.open(a.life, guestCommand(name, "bridge")), nil
}

func (e *Engine) open(ctx context.Context, command kube.Command) io.ReadWriteCloser {
	return kube.Stream(ctx, func(ctx context.Context, input io.Reader, output io.Writer) error {
		return e.programs.Run(ctx, command, input, output)
	})
}

func guestCommand(name string, args ...string) kube.Command {
	return kube.Command{Pod: label(name), Container: sandboxContainer, Argv: append([]string{link.GuestPath}, args...)}
}

// Redirect implements engine.Redirector. The keeper has done so already, if it could.
func (e *Engine) Redirect(_ context.Context, name string) error {
	if a := e.attached(name); a != nil && a.seal.NoRedirect != "" {
		return errors.New(a.seal.NoRedirect)
	}
	return nil
}

// Plan implements engine.Files.
func (e *Engine) Plan(spec engine.Spec) (engine.Spec, error) { return spec, nil }

// Sync implements engine.Files.
func (e *Engine) Sync(ctx context.Context, source string, thorough bool) error {
	e.mu.Lock()
	var sharing []*attachment
	for _, a := range e.pods {
		if slices.ContainsFunc(a.Folders, func(f mirror.Folder) bool { return f.Here == source && (!f.ReadOnly || a.keep && a.alive()) }) {
			sharing = append(sharing, a)
		}
	}
	e.mu.Unlock()
	for _, a := range sharing {
		if !a.alive() {
			return engine.ErrBehind
		}
		switch err := a.pair.Sync(ctx, thorough); {
		case err == nil:
		case ctx.Err() != nil:
			return ctx.Err()
		case !a.alive():
			return engine.ErrBehind
		default:
			return api.Errorf(api.CodeUnavailable, "The sandbox's files cannot be mirrored: %.300s.", visible.Text(err.Error())).
				Then("Delete what is too large in the sandbox, or free the remote's space with `paddock clean`.")
		}
	}
	return nil
}

// Room implements engine.Volumes.
func (e *Engine) Room(ctx context.Context, name string) (size, free int64, err error) {
	a := e.attached(name)
	if !a.alive() {
		return 0, 0, engine.ErrBehind
	}
	room, err := a.pair.Room(ctx)
	return room.Size, room.Free, err
}
