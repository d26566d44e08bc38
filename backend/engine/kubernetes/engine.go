// Package kubernetes runs each sandbox as a pod with a volume, in the namespace that the service itself runs in.
//
// No mount joins two pods, so a Spec's mounts are mirrored, by a keeper beside the sandbox. No registry takes an image, so one is a
// registry's image and archives of the service's, which are unpacked at each start.
package kubernetes

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"k8s.io/client-go/rest"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/link"
	"paddock/backend/link/mirror"
	"paddock/backend/text/lazyregexp"
	"paddock/backend/text/quantity"
)

// Abilities are what a cluster can do for a sandbox.
var Abilities = engine.Abilities{Contain: true, Cap: true, Mount: true, Images: true, Relay: true, Apart: true}

// No right in a namespace shows what a runtime class runs, so any other is taken to use its node's kernel.
var ownKernel = lazyregexp.New(`gvisor|runsc|kata`)

const ownNamespace = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

// programs runs them in pods, as a kube.Client does.
type programs interface {
	Run(ctx context.Context, command kube.Command, input io.Reader, output io.Writer) error
}

// Engine is one namespace.
type Engine struct {
	cluster  *kube.Client
	programs programs
	settings api.Cluster
	// dir holds what it stores, on the same mount as the folders that it mirrors.
	dir   string
	fence *fence
	// guest returns the compressed guest for the service's own architecture.
	guest func() (fs.File, error)
	*catalog

	// endings say, by a sandbox's name, what the cluster was last seen to do to its pod.
	endings sync.Map
	// drafts are the layers of the pods that were stopped to be committed, by their names.
	drafts sync.Map

	mu   sync.Mutex // guards pods
	pods map[string]*attachment
}

// InCluster returns the engine of a service that runs in a pod, and nil for any other.
func InCluster(dataFolder string) (*Engine, error) {
	described, inPod := os.LookupEnv(kube.SettingsVariable)
	if !inPod {
		return nil, nil //nolint:nilnil // as its comment says
	}
	var settings api.Cluster
	namespace, noNamespace := os.ReadFile(ownNamespace)
	config, noConfig := rest.InClusterConfig()
	if err := errors.Join(json.Unmarshal([]byte(described), &settings), noNamespace, noConfig); err != nil {
		return nil, api.Errorf(api.CodeInvalid, "%s is set, but this is not Paddock's pod in a cluster (%v).", kube.SettingsVariable, err).
			Then("Unset it.")
	}
	client, err := kube.New(config, strings.TrimSpace(string(namespace)))
	if err != nil {
		return nil, err
	}
	return newEngine(client, settings, filepath.Join(dataFolder, "cluster"), os.Getenv(kube.AddressVariable))
}

func newEngine(client *kube.Client, settings api.Cluster, dir, address string) (*Engine, error) {
	e := &Engine{cluster: client, programs: client, settings: settings, dir: dir, guest: packedGuest, pods: map[string]*attachment{}}
	var noFence, noCatalog error
	e.fence, noFence = newFence(client, address)
	e.catalog, noCatalog = openCatalog(filepath.Join(dir, "images"))
	return e, errors.Join(noFence, noCatalog, mirror.Reset(e.staging()), os.MkdirAll(e.recordFolder(), 0o700), e.loadRecords())
}

func (e *Engine) staging() string { return filepath.Join(e.dir, "drafts") }

// BaseImage is the one that the remote was given.
func (e *Engine) BaseImage() string { return e.settings.Image }

// Info cannot tell the nodes' sizes, which no right in a namespace shows. The scheduler says when a pod does not fit.
func (e *Engine) Info(ctx context.Context) (engine.Info, error) {
	version, err := e.cluster.Version(ctx)
	return engine.Info{
		Endpoint: engine.Kubernetes, Name: api.Engine(engine.Kubernetes).Title(), Version: version, Arch: runtime.GOARCH,
		CPUs: 64, Memory: 256 * quantity.GB, Defaults: link.Caps{CPUs: 1, Memory: 2 * quantity.GB},
		Storage: e.dir, Apart: true, SeparateKernel: ownKernel.MatchString(e.settings.RuntimeClass),
		Uncapped: "Kubernetes caps processes for each node and not for each pod, and a runtime class may hide the other caps.",
	}, kube.Explain("tell its version", err)
}

// Lacks implements engine.Limited.
func (e *Engine) Lacks() error {
	return api.Errorf(api.CodeInvalid, "A cluster cannot do that, as it keeps only a sandbox's home and folders.").
		Then("Start the sandbox, or use one on a computer or a server.")
}

// Resize leaves new caps to the next pod.
func (e *Engine) Resize(context.Context, string, link.Caps) error { return engine.ErrNotLive }
