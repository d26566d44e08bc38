package kubernetes

import (
	"cmp"
	"compress/gzip"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/internal/bounded"
	"paddock/backend/link"
	"paddock/backend/text/quantity"
)

const maxLayer = 10 * quantity.GB

// The home is left out since it would replace files in each sandbox's own, at each start.
var notInLayers = []string{link.HomeDir, "/tmp", "/run"}

// recorder is the guest's program in a pod that is to be committed, between its look at the files before and the one after.
type recorder struct {
	io.ReadWriteCloser
	// beneath is the image that the pod began as.
	beneath image
}

func (e *Engine) startRecorder(a *attachment, beneath image, pod *corev1.Pod) (*recorder, error) {
	r := &recorder{e.open(a.life, guestCommand(a.Name, link.SnapshotCommand, link.SnapshotLayer)), beneath}
	r.beneath.Labels = objectOf(pod.ObjectMeta).Labels
	_, err := r.Read(make([]byte, 1))
	return r, kube.Explain("run a program in the pod", err)
}

// draft is a layer that no image has yet.
type draft struct {
	id string
	image
}

// draft stores what has changed in a pod, as that is gone with the pod.
func (e *Engine) draft(ctx context.Context, a *attachment) error {
	var id [32]byte
	_, _ = rand.Read(id[:]) // it cannot fail
	made := draft{hex.EncodeToString(id[:]), a.recorder.beneath}
	if made.Parent = ""; len(made.Layers) > 0 {
		made.Parent = made.Layers[len(made.Layers)-1]
	}
	made.Layers = append(slices.Clip(made.Layers), made.id)
	var pod corev1.Pod
	_, _ = e.cluster.Get(ctx, kube.Pods, label(a.Name), &pod) // then the name stays as it is
	made.Base = pinned(made.Base, &pod)
	e.drafts.Store(a.Name, made)
	defer context.AfterFunc(ctx, a.end)()
	if err := a.recorder.save(e.layerPath(made.id)); err != nil {
		e.dropDraft(a.Name)
		return api.Errorf(api.CodeUnavailable, "What was installed could not be saved: %s", kube.Quote(err.Error())).
			Then("Free the remote's space with `paddock clean`, and try again.")
	}
	return nil
}

func (r *recorder) save(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_ = json.NewEncoder(r).Encode(notInLayers)             // if it has ended, its output says why
	packed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
	_, err = io.Copy(bounded.Writer(packed, maxLayer, errors.New("it is larger than "+quantity.Size(maxLayer))), r)
	return cmp.Or(err, packed.Close(), file.Sync())
}

// pinned names the very image that a pod has, if its node says which: a layer does not fit what the same tag names a week later.
func pinned(base string, pod *corev1.Pod) string {
	wanted, err := reference.ParseNormalizedNamed(base)
	for _, status := range pod.Status.ContainerStatuses {
		had, _ := reference.ParseNormalizedNamed(status.ImageID)
		if _, exact := had.(reference.Digested); exact && err == nil && status.Name == sandboxContainer && had.Name() == wanted.Name() {
			return had.String()
		}
	}
	return base
}

func (e *Engine) dropDraft(name string) {
	if made, found := e.drafts.LoadAndDelete(name); found {
		_ = os.Remove(e.layerPath(made.(draft).id)) // else the next service does
	}
}

// Commit implements engine.Committer, for a container that was run with ToCommit.
func (e *Engine) Commit(_ context.Context, container, ref string) error {
	made, found := e.drafts.LoadAndDelete(container)
	if !found {
		return e.Lacks()
	}
	return e.add(made.(draft).id, ref, made.(draft).image)
}
