// Package rig sets up what the tests and benchmarks need: a computer of their
// own with a real Podman, a real registry, and a scripted model.
package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"paddock/backend/home"
)

// HostSecret is in the environment of every Computer, and must reach no sandbox.
const HostSecret = "made-up-secret-of-the-computer"

// Tags are the Makefile's, so that a build in a test finds the same cache.
const Tags = "remote,containers_image_openpgp,exclude_graphdriver_btrfs,desktop,production,webkit2_41"

const (
	rootlessUser = "paddock-test"
	// A drop-in in the user's home, which a Podman that ignores the variable reads too.
	registriesConf = "user/.config/containers/registries.conf.d/tests.conf"
)

// Computer is one user's Paddock and Podman, apart from those of whoever runs the tests.
type Computer struct {
	Dir      string
	UID, GID int
	Env      []string
	// Rootless is true unless its user is root.
	Rootless bool
	// Remote, if set, is given to its paddock as --remote.
	Remote string

	stopDocker func() // nil unless StartDocker was called
}

// Repository is the root of the checkout that holds the working directory.
var Repository = sync.OnceValue(func() string {
	module, err := output(exec.Command("go", "env", "GOMOD"), nil)
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(module))
})

// NewComputer makes a Computer. Root gets an ordinary user for a rootless one,
// and an ordinary user can have no other kind.
func NewComputer(rootless bool) (*Computer, error) {
	c := &Computer{UID: os.Geteuid(), GID: os.Getegid(), Rootless: rootless}
	var err error
	switch {
	case rootless && c.UID == 0:
		c.UID, c.GID, err = ordinaryUser()
	case !rootless && c.UID != 0:
		err = errors.New("rootful Podman needs the tests to run as root")
	}
	if err != nil {
		return nil, err
	}
	// /tmp may be too small for images. The name is short, for the sockets' sake.
	if c.Dir, err = os.MkdirTemp("/var/tmp", "pdk"); err != nil {
		return nil, err
	}
	storage := fmt.Sprintf("[storage]\ndriver = \"overlay\"\ngraphroot = %q\nrootless_storage_path = %[1]q\nrunroot = %q\n",
		c.Path("storage"), c.Path("run/storage"))
	files := map[string]string{"storage.conf": storage, registriesConf: "", "run/.keep": ""}
	maps.Copy(files, c.dockerContext())
	for name, content := range files {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(c.Path(name)), 0o700), os.WriteFile(c.Path(name), []byte(content), 0o644))
	}
	err = errors.Join(err, makeStorage(c.Path("storage")))
	if copyErr := installPrograms(c.Path("bin")); copyErr != nil {
		return nil, fmt.Errorf("run `make build` first: %w", copyErr)
	}
	c.Env = append(passedOn(), "HOME="+c.Path("user"), "XDG_RUNTIME_DIR="+c.Path("run"), home.Variable+"="+c.Path("paddock"),
		"CONTAINERS_STORAGE_CONF="+c.Path("storage.conf"), "CONTAINERS_REGISTRIES_CONF="+c.Path(registriesConf), "COMPUTER_SECRET="+HostSecret,
		"PADDOCK_BASE_PACKAGES=",                                   // the fixture has what the tests need
		"DBUS_SESSION_BUS_ADDRESS=unix:path="+c.Path("run/no-bus")) // or Podman starts a bus and leaves it running
	return c, errors.Join(err, c.Give(c.Dir))
}

// passedOn is what a Computer inherits: where programs are, how to fetch packages, and where to report a data race.
var passedOn = sync.OnceValue(func() []string {
	env := []string{"PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin", "LANG=C.UTF-8"}
	const names = "GORACE SSL_CERT_FILE NODE_EXTRA_CA_CERTS http_proxy https_proxy no_proxy HTTP_PROXY HTTPS_PROXY NO_PROXY"
	for name := range strings.FieldsSeq(names) {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	if registry, err := exec.Command("npm", "config", "get", "registry").Output(); err == nil {
		env = append(env, "npm_config_registry="+strings.TrimSpace(string(registry)))
	}
	return slices.Clip(env)
})

func ordinaryUser() (uid, gid int, err error) {
	account, err := user.Lookup(rootlessUser)
	if err != nil {
		// Another suite may be adding it too, so only the second look counts.
		output, _ := exec.Command("flock", "/etc", "useradd", "--no-create-home", rootlessUser).CombinedOutput()
		if account, err = user.Lookup(rootlessUser); err != nil {
			return 0, 0, fmt.Errorf("useradd: %s", output)
		}
	}
	uid, _ = strconv.Atoi(account.Uid)
	gid, _ = strconv.Atoi(account.Gid)
	return uid, gid, nil
}

// Path is a path in the Computer's folder.
func (c *Computer) Path(name string) string { return filepath.Join(c.Dir, name) }

// Home is its Paddock home.
func (c *Computer) Home() home.Home { return home.At(c.Path("paddock")) }

// Give makes a tree the Computer's user's, but for Paddock's programs, which all Computers share.
func (c *Computer) Give(path string) error {
	return filepath.WalkDir(path, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasPrefix(path, c.Path("bin/paddock")) {
			return err
		}
		return errors.Join(err, os.Lchown(path, c.UID, c.GID))
	})
}

// AllowRegistry lets Podman pull from a loopback registry without TLS. Call it before Podman starts.
func (c *Computer) AllowRegistry(address string) error {
	return os.WriteFile(c.Path(registriesConf), fmt.Appendf(nil, "[[registry]]\nlocation = %q\ninsecure = true\n", address), 0o644)
}

// Command prepares a program as the Computer's user. Paddock's own are the ones just built.
func (c *Computer) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	if program == "paddock" && c.Remote != "" {
		args = append([]string{"--remote", c.Remote}, args...)
	}
	if strings.HasPrefix(program, "paddock") {
		program = c.Path("bin/" + program)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = append([]string{}, c.Env...), c.Path("user"), &syscall.SysProcAttr{}
	if c.UID != os.Geteuid() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(c.UID), Gid: uint32(c.GID)}
	}
	return cmd
}

// Output runs a program and returns what it prints. Its error holds its standard error.
func (c *Computer) Output(program string, args ...string) (string, error) {
	return output(c.Command(context.Background(), program, args...), nil)
}

// Feed is Output for a program that reads its standard input.
func (c *Computer) Feed(input io.Reader, program string, args ...string) (string, error) {
	return output(c.Command(context.Background(), program, args...), input)
}

func output(cmd *exec.Cmd, input io.Reader) (string, error) {
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = input, &stderr
	printed, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, stderr.Bytes()[max(0, stderr.Len()-4000):])
	}
	return string(printed), err
}
