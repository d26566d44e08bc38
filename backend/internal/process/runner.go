//go:build unix

package process

import (
	"crypto/rand"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"paddock/backend/api"
)

// markerName is the variable by which a tree's processes are recognised after
// they have left both their parent and their session.
const markerName = "PADDOCK_TREE"

// Runner starts programs. Its zero value, like a nil one, runs them as ourselves.
type Runner struct {
	// Credential is who the programs run as; nil means as ourselves.
	Credential *syscall.Credential
	// Signal delivers a signal; nil means syscall.Kill. A negative pid names a group.
	Signal func(pid int, sig syscall.Signal) error
	// Environ reads a process's environment on Linux; nil reads it as ourselves.
	Environ func(pid int) []byte
	// Started, if set, is called right after each start.
	Started func(pid int)
}

// Spec describes a program to start.
type Spec struct {
	Argv []string
	Dir  string
	// Env is the whole environment. Of two entries with one name, the later wins.
	Env []string
	// Stdin, Stdout and Stderr are /dev/null when nil. The caller closes them.
	Stdin, Stdout, Stderr *os.File
	// TTY makes Stdin the controlling terminal.
	TTY bool
}

// Start runs a program in a new session. It looks Argv[0] up in the PATH of
// spec.Env, and takes relative paths against spec.Dir. Errors are *api.Error.
func (r *Runner) Start(spec Spec) (*Tree, error) {
	if r == nil {
		r = &Runner{}
	}
	if len(spec.Argv) == 0 || spec.Argv[0] == "" {
		return nil, api.Errorf(api.CodeInvalid, "No program was named.").Then("Name the program to run.")
	}
	program, err := lookPath(spec)
	if err != nil {
		return nil, startError(spec, err)
	}
	files, err := descriptors(spec.Stdin, spec.Stdout, spec.Stderr)
	if err != nil {
		return nil, startError(spec, err)
	}

	tree := &Tree{marker: markerName + "=" + rand.Text(), send: r.Signal, environ: r.Environ, done: make(chan struct{})}
	if tree.send == nil {
		tree.send = syscall.Kill
	}
	attr := &syscall.SysProcAttr{Setsid: true, Setctty: spec.TTY, Credential: r.Credential}
	exit := watchExit(attr)
	tree.pid, err = syscall.ForkExec(program, spec.Argv, &syscall.ProcAttr{
		Dir:   spec.Dir,
		Env:   lastOfEachName(append(slices.Clip(spec.Env), tree.marker)),
		Files: files,
		Sys:   attr,
	})
	runtime.KeepAlive(spec)
	if err != nil {
		return nil, startError(spec, err)
	}
	if r.Started != nil {
		r.Started(tree.pid)
	}
	go tree.reap(exit)
	return tree, nil
}

// devNull is opened once and shared by all children.
var devNull struct {
	sync.Mutex
	file *os.File
}

func descriptors(files ...*os.File) ([]uintptr, error) {
	devNull.Lock()
	defer devNull.Unlock()
	if devNull.file == nil {
		file, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
		if err != nil {
			return nil, err
		}
		devNull.file = file
	}
	fds := make([]uintptr, len(files))
	for i, file := range files {
		if file == nil {
			file = devNull.file
		}
		fds[i] = file.Fd()
	}
	return fds, nil
}

func lastOfEachName(env []string) []string {
	position := make(map[string]int, len(env))
	unique := make([]string, 0, len(env))
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		if i, seen := position[name]; seen {
			unique[i] = entry
			continue
		}
		position[name] = len(unique)
		unique = append(unique, entry)
	}
	return unique
}

// startError words a failed start. The kernel gives one number for several
// causes, so the folder is examined only now, off the fast path.
func startError(spec Spec, err error) *api.Error {
	name := spec.Argv[0]
	if spec.Dir != "" {
		// The final dot makes stat need the right to enter the folder.
		if _, dirErr := os.Stat(spec.Dir + "/."); dirErr != nil {
			return api.Errorf(api.CodeInvalid, "The folder %s cannot be entered: %v.", spec.Dir, errors.Unwrap(dirErr)).
				Then("Create it, or choose another folder.")
		}
	}
	switch {
	case errors.Is(err, errNoProgram):
		return api.Errorf(api.CodeNotFound, "The program %q was not found.", name).
			Then("Check its spelling and PATH, or install it.")
	case errors.Is(err, syscall.EAGAIN):
		return api.Errorf(api.CodeUnavailable, "%q cannot start, because the cap on processes is reached.", name).
			Then("Raise it with `paddock set NAME --pids COUNT`, or end them all with `paddock stop NAME`.")
	case errors.Is(err, syscall.ENOMEM), errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		return api.Errorf(api.CodeUnavailable, "%q cannot start: %v.", name, err).
			Then("End some processes and try again.")
	case errors.Is(err, syscall.E2BIG):
		return api.Errorf(api.CodeTooLarge, "The arguments and environment of %q are too long.", name).
			Then("Put the long text in a file.")
	case errors.Is(err, syscall.EINVAL):
		return api.Errorf(api.CodeInvalid, "An argument or variable of %q is not valid.", name).
			Then("Remove any NUL characters.")
	case errors.Is(err, syscall.ENOENT):
		return api.Errorf(api.CodeInvalid, "%q cannot be run, because its interpreter is missing.", name).
			Then("Check its #! line, also for a Windows line end.")
	default:
		return api.Errorf(api.CodeInvalid, "%q cannot be run: %v.", name, err).
			Then("Check that it is executable (chmod +x), and is built for this system or starts with a #! line.")
	}
}
