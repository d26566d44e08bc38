package kubernetes

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/engine"
	"paddock/backend/engine/kubernetes/kube"
)

func (e *Engine) list(ctx context.Context, kind kube.Kind, labels map[string]string) (objects []engine.Object, err error) {
	var list metav1.PartialObjectMetadataList
	err = e.cluster.List(ctx, kind, kube.Selector{Labels: kube.Managed + "," + kube.LabelPart + "=" + kube.PartSandbox}, &list)
	for _, item := range list.Items {
		if object := objectOf(item.ObjectMeta); item.DeletionTimestamp == nil && engine.HasLabels(object.Labels, labels) {
			objects = append(objects, object)
		}
	}
	return objects, kube.Explain("list its "+kind.Resource, err)
}

// ListContainers implements engine.Inventory.
func (e *Engine) ListContainers(ctx context.Context, labels map[string]string) ([]engine.Object, error) {
	return e.list(ctx, kube.Pods, labels)
}

// ListVolumes implements engine.Inventory.
func (e *Engine) ListVolumes(ctx context.Context, labels map[string]string) ([]engine.Object, error) {
	return e.list(ctx, kube.Claims, labels)
}

// RemoveVolume implements engine.Inventory. One that a pod uses goes after that pod.
func (e *Engine) RemoveVolume(ctx context.Context, name string) error {
	return kube.Explain("remove the volume", e.cluster.Delete(ctx, kube.Claims, label(name), metav1.DeleteOptions{}))
}

// Labelled implements engine.Engine.
func (e *Engine) Labelled(ctx context.Context, labels map[string]string) (names []string, err error) {
	pods, err := e.ListContainers(ctx, labels)
	for _, pod := range pods {
		names = append(names, pod.ID)
	}
	return names, err
}
