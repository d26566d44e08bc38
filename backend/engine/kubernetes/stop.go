package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/link"
)

// A node that has not ended a pod after this long is taken to be lost. A volume is still never mounted on two nodes.
const nodePatience = 15 * time.Second

// Stop implements engine.Runner. It fetches the last changes, and frees the pod. If it cannot fetch them, the next start does.
func (e *Engine) Stop(ctx context.Context, name string) error {
	running, err := e.Running(ctx, name)
	if a := e.attached(name); a.alive() && a.recorder != nil {
		return cmp.Or(e.draft(ctx, a), e.removePod(ctx, name))
	} else if err != nil {
		return err
	} else if running || a.alive() {
		// Half of the time is left for the pod's removal.
		fetching, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		if err := e.fetchLast(fetching, name); err != nil {
			slog.Warn("a sandbox's last changes stay in its volume until it starts again", "container", name, "why", err)
		}
	}
	return e.removePod(ctx, name)
}

func (e *Engine) fetchLast(ctx context.Context, name string) error {
	a, err := e.reach(ctx, name)
	if err != nil {
		return err
	}
	// That leaves the guest alone, and fails if the guest has ended, as it does when it is asked to.
	if e.programs.Run(ctx, guestCommand(name, link.EndAllCommand), nil, io.Discard) != nil {
		err = e.cluster.AwaitPods(ctx, kube.Named(label(name)), false, func(pods []corev1.Pod) (bool, error) {
			return len(pods) == 0 || guestEnded(&pods[0]) != nil, nil
		})
	}
	if err == nil {
		err = a.pair.Finish(ctx)
	}
	if err != nil {
		return err
	}
	return e.forget(name)
}

// forget is for a sandbox whose volume holds nothing that the service lacks, or wants.
func (e *Engine) forget(name string) error {
	if err := os.Remove(e.recordPath(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	e.replace(name, nil)
	return nil
}

// removePod returns once there is none.
func (e *Engine) removePod(ctx context.Context, name string) error {
	if a := e.attached(name); a.alive() {
		a.end()
	}
	var pod corev1.Pod
	if found, err := e.cluster.Get(ctx, kube.Pods, label(name), &pod); !found {
		return kube.Explain("describe the pod", err)
	}
	waiting, cancel := context.WithTimeout(ctx, nodePatience)
	defer cancel()
	if pod.Spec.NodeName != "" && pod.Status.Phase == corev1.PodPending { // the node removes no pod while its hook runs
		refuse := kube.Command{Pod: pod.Name, Container: keeperContainer, Argv: []string{"sh", "-c", ": >" + refused}}
		_ = e.programs.Run(waiting, refuse, nil, io.Discard) // its keeper may not have started
	}
	// Nothing else would use the volume of one that has none of its own.
	if pod.Spec.Volumes[0].PersistentVolumeClaim != nil && e.cluster.Delete(ctx, kube.Pods, pod.Name, metav1.DeleteOptions{}) == nil {
		gone := func(pods []corev1.Pod) (bool, error) { return len(pods) == 0 || finished(&pods[0]), nil }
		_ = e.cluster.AwaitPods(waiting, kube.Named(pod.Name), false, gone) // it is forced then
	}
	return kube.Explain("remove the pod", e.cluster.Delete(ctx, kube.Pods, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}))
}

// Remove implements engine.Runner. The cluster deletes the volume once the pod has let go of it.
func (e *Engine) Remove(ctx context.Context, name string) error {
	e.dropDraft(name)
	if err := cmp.Or(e.RemoveVolume(ctx, name), e.removePod(ctx, name)); err != nil {
		return err
	}
	e.endings.Delete(name)
	return e.forget(name)
}
