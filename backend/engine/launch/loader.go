// Package launch brings a guest up in a container and links to it. Sandboxes,
// image preparation and the set-up probe all start this way.
package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	guestbuilds "paddock/assets/guest"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/home"
	"paddock/backend/link"
)

// Loader prepares containers for one data folder.
type Loader struct {
	home home.Home
	// ID marks this data folder's containers, volumes and images.
	ID string
	// This run of the service, which tells its throw-away containers from leftovers.
	run string

	// closing ends the throw-away containers, each of which holds busy for reading.
	closing context.Context
	close   context.CancelFunc
	busy    sync.RWMutex

	importing sync.Mutex // held while the mounters' image is made

	mu     sync.Mutex        // guards guests
	guests map[string]string // architecture → the unpacked guest
}

// NewLoader reads the data folder's id, making one the first time.
func NewLoader(h home.Home) (*Loader, error) {
	path := filepath.Join(h.Data, "id")
	id, err := os.ReadFile(path)
	if len(id) == 0 && (err == nil || os.IsNotExist(err)) {
		id = []byte(NewID())
		err = os.WriteFile(path, id, 0o600)
	}
	if err != nil {
		return nil, err
	}
	_ = os.RemoveAll(filepath.Join(h.Data, "throwaway"))
	l := &Loader{home: h, ID: strings.TrimSpace(string(id)), run: NewID(), guests: map[string]string{}}
	l.closing, l.close = context.WithCancel(context.Background())
	return l, nil
}

// NewID returns a random id that suits the name of any engine object.
func NewID() string { return strings.ToLower(rand.Text()[:8]) }

// Home is the installation that it serves.
func (l *Loader) Home() home.Home { return l.home }

// Labels are those of this data folder's objects in that role.
func (l *Loader) Labels(role string) map[string]string {
	return map[string]string{engine.LabelHome: l.ID, engine.LabelRole: role}
}

// ImageRef names one of this data folder's own images.
func (l *Loader) ImageRef(name string) string {
	return "localhost/paddock-" + l.ID + "/" + name + ":latest"
}

// WriteGuestFiles fills dir with the guest and the name files, and returns the mounts
// that show them, read-only. It may be repeated, which updates the guest.
func (l *Loader) WriteGuestFiles(dir, arch, hostname string) ([]engine.Mount, error) {
	guest, err := l.unpack(arch)
	if err != nil {
		return nil, err
	}
	err = WriteFiles(dir, map[string]string{
		"hosts":       "127.0.0.1 localhost " + hostname + "\n::1 localhost\n",
		"resolv.conf": "nameserver 127.0.0.1\n",
	})
	if err != nil {
		return nil, err
	}
	placed := filepath.Join(dir, filepath.Base(link.GuestPath))
	_ = os.Remove(placed) // an older guest, perhaps
	if err := os.Link(guest, placed); err != nil {
		return nil, err
	}
	return []engine.Mount{
		{Source: dir, Target: link.BootDir, ReadOnly: true},
		{Source: filepath.Join(dir, "hosts"), Target: "/etc/hosts", ReadOnly: true},
		{Source: filepath.Join(dir, "resolv.conf"), Target: "/etc/resolv.conf", ReadOnly: true},
	}, nil
}

// WriteFiles writes files under dir that every uid in a container can read, whatever the umask.
func WriteFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
		if err := os.Chmod(path, 0o644); err != nil {
			return err
		}
	}
	return os.Chmod(dir, 0o755)
}

// unpack writes the embedded guest to disk, once for each run of the service.
func (l *Loader) unpack(arch string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if path := l.guests[arch]; path != "" {
		return path, nil
	}
	build, err := guestbuilds.Open(arch)
	if err != nil {
		return "", err
	}
	defer build.Close()
	path := filepath.Join(l.home.Data, "guest-"+arch)
	_ = os.Remove(path) // running sandboxes keep their own hard link to it
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := io.Copy(file, build); err != nil {
		return "", err
	}
	if err := file.Chmod(0o755); err != nil {
		return "", err
	}
	l.guests[arch] = path
	return path, nil
}

// Connect links to a running guest and greets it. What the guest asks goes to handle.
// With its bootDir, the link leaves the engine out where it can.
func Connect(
	ctx context.Context, runner engine.Runner, name, bootDir string, hello link.Hello, handle link.Handler,
) (*link.Session, link.Caps, error) {
	attempt := func(patience time.Duration) (*link.Session, link.Caps, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return greet(ctx, runner, name, bootDir, hello, handle)
	}
	session, caps, err := attempt(firstPatience)
	// The streams that the guest began with may be silent, or used up by a service that was killed in the middle of this start.
	if ctx.Err() == nil && (errors.Is(err, link.ErrBroken) || errors.Is(err, context.DeadlineExceeded)) {
		session, caps, err = attempt(lastPatience)
	}
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		err = api.Errorf(api.CodeUnavailable, "Paddock's helper inside the sandbox does not answer.").
			Then("Try again once the computer is less busy, or run `paddock doctor`.")
	}
	return session, caps, err
}

// How long a guest has to answer before it is dialled anew, and then before it is given up.
var firstPatience, lastPatience = 20 * time.Second, time.Minute

func greet(
	ctx context.Context, runner engine.Runner, name, bootDir string, hello link.Hello, handle link.Handler,
) (*link.Session, link.Caps, error) {
	conn, err := runner.Dial(ctx, name)
	if err != nil {
		return nil, link.Caps{}, err
	}
	session, err := link.ServiceEnd(conn)
	if err != nil {
		return nil, link.Caps{}, err
	}
	if _, apart := runner.(engine.Files); apart {
		bootDir = ""
	}
	session = preferDirect(ctx, session, name, bootDir)
	go session.Serve(handle)
	if mapper, ok := runner.(engine.Mapper); ok && mapper.OwnerIsRoot() {
		hello.UID, hello.GID = 0, 0
	}
	defer link.FreeMemorySoon()
	var welcome link.Welcome
	err = session.Call(ctx, link.OpHello, hello, &welcome)
	if err == nil && welcome.Version != link.Version {
		err = api.Errorf(api.CodeConflict, "Another version of Paddock started this sandbox.").Then("Stop it and start it again.")
	}
	if err != nil {
		session.Close()
		return nil, link.Caps{}, err
	}
	return session, welcome.Caps, nil
}

// Owner is who the agent is inside, so that its files belong to the person.
func Owner() (uid, gid int) {
	if os.Geteuid() < 0 { // Windows has no ids
		return 1000, 1000
	}
	return os.Geteuid(), os.Getegid()
}
