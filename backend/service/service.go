// Package service puts the parts of `paddock serve` together and runs them.
package service

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"paddock/backend/agent"
	"paddock/backend/agent/approval"
	"paddock/backend/agent/chat"
	"paddock/backend/api"
	"paddock/backend/engine/cleanup"
	"paddock/backend/engine/doctor"
	"paddock/backend/engine/host"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/engine/podman"
	"paddock/backend/folder/remotecopy"
	"paddock/backend/home"
	"paddock/backend/internal/memory"
	"paddock/backend/internal/process"
	"paddock/backend/network/port"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/remote"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/features"
	"paddock/backend/server"
	"paddock/backend/service/program"
	"paddock/backend/store"
)

// Options configure a service.
type Options struct {
	program.Request
	Home     home.Home
	Frontend fs.FS
}

// Run serves until a client asks it to quit, which stops the sandboxes, or
// until ctx ends, which leaves them running for the next service.
func Run(ctx context.Context, options Options) error {
	h := options.Home
	if err := h.Create(); err != nil {
		return err
	}
	unlock, err := lock(ctx, h, options.Release, options.Listen != "")
	if err != nil {
		return err
	}
	defer unlock()
	reserve := &cleanup.Reserve{Dir: h.Data}
	started := reserve.Lend()
	withdraw, err := h.Announce(options.Release, options.Args)
	if err != nil && !errors.Is(err, syscall.ENOSPC) { // a full disk is when the service is needed most
		return err
	}
	defer withdraw()
	db, err := openDatabase(h)
	if err != nil {
		return err
	}
	defer db.Close()
	web, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer web.Close()

	engines := podman.NewPool(h)
	parts, err := assemble(options, db, engines, web.Addr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	started()
	parts.Reserve = reserve
	defer parts.Relay.Traffic.Flush()
	defer parts.Sandboxes.Close()
	defer parts.Chat.Close()
	defer parts.Images.Close()
	defer parts.Checker.Close()
	ctx, end := context.WithCancel(ctx)
	defer end()
	if h.Root == "" { // PADDOCK_HOME keeps everything under one folder, keys included
		parts.Vault.UseKeyring(ctx, secret.SystemKeyring{}, parts.Notifier.Changed)
	}
	parts.Quit = sync.OnceValue(func() error {
		defer end()
		parts.Images.Close()
		before := parts.Sandboxes.All()
		err := errors.Join(parts.Sandboxes.StopAll(), parts.Storage.CleanOnQuit())
		result := quitResult(before, err)
		parts.Sandboxes.Close()
		parts.Checker.Close()
		parts.Checker.Loader.Close()
		engines.StopOwnServices()
		err = errors.Join(err, releaseMachine(parts.Checker.Computer.VM))
		dismiss(parts.Notifier, result)
		return err
	})

	closeDevices, err := openDevices(options, &parts)
	if err != nil {
		return err
	}
	defer closeDevices()
	parts.Remotes.Start()
	defer parts.Remotes.Close()

	socket, err := h.Listen()
	if err != nil {
		return err
	}
	routes := server.New(parts)
	if listener := parts.Devices.Listener; listener != nil {
		go listener.Serve(routes.AdmitDevice) //nolint:errcheck // it ends when it is closed
	}
	go memory.ReleaseAtRest(ctx)
	slog.Info("serving", "version", options.Release.Version, "pid", os.Getpid())
	return serve(ctx, map[net.Listener]http.Handler{socket: routes.SocketHandler(), web: routes.WebHandler()})
}

func openDatabase(h home.Home) (*store.Store, error) {
	db, recovery, err := store.Recover(h.Database())
	if err == nil && recovery != nil {
		slog.Error(recovery.Error())
		_ = h.LeaveNote(recovery.Error()) // the window and doctor tell of it too
	}
	return db, err
}

func assemble(options Options, db *store.Store, engines *podman.Pool, web *net.TCPAddr) (server.Parts, error) {
	h, notifier := options.Home, new(server.Notifier)
	self, noProgram := process.Self()
	loader, noLoader := launch.NewLoader(h)
	vault, noVault := secret.Open(h.Config)
	approvals, noApprovals := approval.NewQueue(db, notifier.Changed)
	ports := &port.Table{Changed: notifier.Changed, Reserved: func(number int) bool {
		return number == web.Port || relay.CarriesKeys(number, vault.List())
	}}
	relay, noRelay := relay.New(relay.Options{
		Folder: h.Config, Store: db, OwnPort: web.Port, Forwarded: ports.Forwarded, Log: approvals.Record, Changed: notifier.Changed,
	})
	if err := errors.Join(noProgram, noLoader, noVault, noRelay, noApprovals); err != nil {
		return server.Parts{}, err
	}
	approvals.Attach(relay.Questions)
	agent.UseFolder(filepath.Join(h.Config, "agents"))
	access := agent.Access{Store: db, Vault: vault}
	computer := thisComputer(h, engines)
	chooser := newChooser(engines, db)
	cluster, err := useCluster(h, chooser, db)
	if err != nil {
		return server.Parts{}, err
	}
	used := &cleanup.Engines{Reach: chooser.Open, Store: db}
	images := &image.Manager{Open: used.Open, Loader: loader, Relay: relay, Store: db, Changed: notifier.Changed}
	sandboxes := sandbox.NewManager(sandbox.Parts{
		Home: h, Store: db, Loader: loader, Approvals: approvals, Changed: notifier.Changed,
		Engines: &sandbox.Engines{Open: used.Open, Host: host.Runner{Home: h, Program: self}, Machine: computer.VM, Cluster: cluster},
	})
	approvals.Unattended = func(name string) bool {
		s, err := sandboxes.Find(name)
		return err == nil && s.Record().Unattended
	}
	relay.Questions.Unattended = approvals.Unattended
	sandboxes.Chat = chat.New(chat.Parts{
		Store: db, Vault: vault, Sandboxes: features.Tools{Manager: sandboxes}, Transport: relay.Direct, Agents: access.List,
	})
	shared, err := features.Load(sandboxes, features.Parts{Images: images, Relay: relay, Ports: ports, Vault: vault, Access: access})
	if err != nil {
		return server.Parts{}, err
	}
	folders, err := remotecopy.New(h, db, shared.Checkpoints, notifier.Changed)
	userHome, _ := os.UserHomeDir() // only for shortening paths
	return server.Parts{
		Service: api.Service{
			Version: options.Release.Version, PID: os.Getpid(), OS: runtime.GOOS, Program: options.Paddock,
			PaddockHome: h.Root, UserHome: userHome, HostIsolation: sandboxes.Engines.CheckHost() == nil, Cluster: cluster != nil,
		},
		Store: db, Engines: chooser, Sandboxes: sandboxes, Features: shared, Images: images,
		Approvals: approvals, Relay: relay, Vault: vault, Access: access, Notifier: notifier,
		Checker: &doctor.Checker{
			Open: used.Open, Loader: loader, Images: images, DataDir: h.Data, DefaultEngine: chooser.Default,
			Computer: computer, Logs: []string{h.Log("service"), h.Log("podman")}, Changed: notifier.Changed,
		},
		Storage: &cleanup.Cleaner{
			Engines: used, Images: images, Loader: loader, Store: db, Setups: shared.Setups,
			Sandboxes: features.Holdings{Sandboxes: sandboxes, Checkpoints: shared.Checkpoints},
		},
		Chat: sandboxes.Chat,
		Remotes: &remote.Registry{
			Home: h, Release: options.Release, Program: options.Paddock, Original: options.Original, Ports: ports, Changed: notifier.Changed,
		},
		RemoteCopies: folders, Frontend: options.Frontend, WebAddress: web.String(),
	}, err
}

// quitResult says what has become of the sandboxes that a quit found.
func quitResult(found []*sandbox.Sandbox, err error) (result api.QuitResult) {
	for _, s := range found {
		if s.Status().Removed {
			result.Removed = append(result.Removed, s.Name)
		} else {
			result.Kept = append(result.Kept, s.Name)
		}
	}
	if err != nil {
		result.Problem = api.AsError(err)
	}
	return result
}

// dismiss tells the watchers not to revive the service, and gives them a moment to hear it.
func dismiss(notifier *server.Notifier, result api.QuitResult) {
	notifier.Quit(result)
	for deadline := time.Now().Add(2 * time.Second); len(notifier.Watchers()) > 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}
