package dockerd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// lockFile is locked for as long as the supervisor lives.
const lockFile = runDir + ".lock"

// The descriptors that start hands down, after the standard three.
const socketDescriptor, lockDescriptor = 3, 4

// inMemory are the folders that the engine fills with what must not outlive a start.
var inMemory = []string{runDir, "/run/docker", "/run/containerd"}

// start returns once Docker's socket takes connections, which then wait for the engine. It may be repeated.
func start() error {
	for _, folder := range append(inMemory, settingsDir, path.Dir(link.DockerLog)) {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
	}
	lock, err := os.OpenFile(lockFile, os.O_RDONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return nil
	}
	log, noLog := os.OpenFile(link.DockerLog, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o644)
	uid, gid, err := agent()
	if err = cmp.Or(noLog, err); err != nil {
		return err
	}
	_ = os.Remove(dockerSocket) // left by the last start
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: dockerSocket})
	if err != nil {
		return err
	}
	socket, err := listener.File()
	if err != nil {
		return err
	}
	for _, path := range []string{settingsDir, dockerSocket} {
		if err := os.Chown(path, uid, gid); err != nil {
			return err
		}
	}
	if err := os.Chmod(dockerSocket, 0o660); err != nil {
		return err
	}
	supervisor := self("watch")
	supervisor.Dir, supervisor.Env = "/", []string{"PATH=" + systemPath}
	supervisor.Stderr, supervisor.ExtraFiles = log, []*os.File{socket, lock}
	supervisor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return supervisor.Start()
}

// agent is the owner of the home.
func agent() (uid, gid int, err error) {
	var home unix.Stat_t
	err = unix.Stat(link.HomeDir, &home)
	return int(home.Uid), int(home.Gid), err
}

// watch stays outside the namespaces, since only from there can they be given more than one user.
func watch() error {
	unix.CloseOnExec(lockDescriptor)
	uid, gid, err := agent()
	users, noUsers := os.ReadFile("/proc/self/uid_map")
	groups, noGroups := os.ReadFile("/proc/self/gid_map")
	if err = cmp.Or(err, noUsers, noGroups); err != nil {
		return err
	}
	launcher := self("keep")
	launcher.Stderr, launcher.ExtraFiles = os.Stderr, []*os.File{inheritedSocket()}
	launcher.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS, Credential: &syscall.Credential{},
		UidMappings: mapIDs(uid, string(users)), GidMappings: mapIDs(gid, string(groups)), GidMappingsEnableSetgroups: true,
	}
	if err := launcher.Start(); err != nil {
		return fmt.Errorf("the system gives the sandbox no user namespace: %w", errors.Unwrap(err))
	}
	go trimLog()
	if err := launcher.Wait(); launcher.ProcessState.ExitCode() < 0 { // else it has said why
		return fmt.Errorf("its launcher was ended (%w)", err)
	}
	return nil
}

func inheritedSocket() *os.File {
	unix.CloseOnExec(socketDescriptor)
	return os.NewFile(socketDescriptor, dockerSocket)
}

// await returns once the engine has ended for good, and prints its last words.
func await(out io.Writer) error {
	lock, err := os.Open(lockFile)
	if err != nil {
		return err
	}
	defer lock.Close()
	for errors.Is(unix.Flock(int(lock.Fd()), unix.LOCK_SH), unix.EINTR) {
		continue
	}
	_, err = io.WriteString(out, lastLogLines())
	return err
}

func trimLog() {
	const most = 4 << 20
	for range time.Tick(time.Minute) {
		if info, err := os.Stderr.Stat(); err == nil && info.Size() > most {
			_ = os.Stderr.Truncate(0)
		}
	}
}
