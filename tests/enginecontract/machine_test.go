package enginecontract

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/doctor"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/engine/podman"
	"paddock/backend/store"
	"paddock/tests/rig"
)

// sshMachine is the way into a Podman machine on Windows, with this computer behind it.
type sshMachine struct {
	endpoint, key string
	connections   chan net.Conn
}

func (m sshMachine) Endpoint(context.Context) (string, string, error) { return m.endpoint, m.key, nil }
func (m sshMachine) Path(path string) (string, error)                 { return path, nil }

func startSSH(t *testing.T, keyFile, socket string) sshMachine {
	_, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	check(t, err)
	check(t, os.WriteFile(keyFile, pem.EncodeToMemory(block), 0o600))
	signer, err := ssh.NewSignerFromKey(private)
	check(t, err)
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if ssh.FingerprintSHA256(key) != ssh.FingerprintSHA256(signer.PublicKey()) {
			return nil, os.ErrPermission
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(signer)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	m := sshMachine{"ssh://core@" + listener.Addr().String() + socket, keyFile, make(chan net.Conn, 10)}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			m.connections <- conn
			go forward(conn, config, socket)
		}
	}()
	return m
}

func forward(conn net.Conn, config *ssh.ServerConfig, socket string) {
	_, wishes, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for wish := range wishes {
		inner, err := net.Dial("unix", socket)
		if err != nil {
			_ = wish.Reject(ssh.ConnectionFailed, err.Error())
			continue
		}
		outer, requests, err := wish.Accept()
		if err != nil {
			return
		}
		go ssh.DiscardRequests(requests)
		for _, ends := range [][2]io.ReadWriteCloser{{inner, outer}, {outer, inner}} {
			go func() {
				_, _ = io.Copy(ends[0], ends[1])
				ends[0].Close()
			}()
		}
	}
}

func TestAMachineIsReachedBySSHAlsoAfterARestart(t *testing.T) {
	t.Parallel()
	computer, err := rig.NewComputer(os.Geteuid() != 0)
	check(t, err)
	t.Cleanup(func() { check(t, computer.Close()) })
	socket := computer.Path("run/machine.sock")
	service := computer.Command(context.Background(), "podman", "system", "service", "--time=0", "unix://"+socket)
	check(t, service.Start())
	t.Cleanup(func() {
		_ = service.Process.Signal(syscall.SIGTERM)
		_ = service.Wait()
	})
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("unix", socket); err == nil {
			conn.Close()
			break
		}
	}
	check(t, computer.Home().Create())
	loader, err := launch.NewLoader(computer.Home())
	check(t, err)
	db, err := store.Open(computer.Home().Database())
	check(t, err)
	defer db.Close()
	pool, machine := podman.NewPool(computer.Home()), startSSH(t, computer.Path("key"), socket)
	pool.Machine = machine

	// The checks run a container, and talk to its guest.
	checker := doctor.Checker{
		Open: pool.Open, Loader: loader, Images: &image.Manager{Open: pool.Open, Loader: loader, Store: db}, DataDir: computer.Dir,
	}
	if got := checker.Run(t.Context(), engine.Podman)[0]; got.Status != api.OK {
		t.Fatalf("%+v", got)
	}
	(<-machine.connections).Close()
	eng, err := pool.Open(t.Context(), engine.Podman)
	check(t, err)
	info, err := eng.Info(t.Context())
	if check(t, err); info.Endpoint != engine.Podman {
		t.Errorf("a sandbox would store the endpoint %q", info.Endpoint)
	}
}
