package cluster

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

const cleanTimeout = 5 * time.Minute

// Clean deletes all that Paddock has made in the namespace, and waits until it is gone.
// It calls first once it knows that the user may do that, and stops if that fails.
func (r Remote) Clean(ctx context.Context, first func() error) error {
	s, err := r.open(ctx)
	if err != nil {
		return err
	}
	if refusal, err := s.lacking(ctx, toClean()); err != nil {
		return err
	} else if refusal != nil {
		return refusal
	}
	if err := first(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cleanTimeout)
	defer cancel()
	for _, kind := range made() {
		err := s.remove(ctx, kind, kube.Selector{Labels: kube.Managed})
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return api.Errorf(api.CodeUnavailable, "The cluster has not deleted Paddock's %s within 5 minutes.", kind.Resource).
				Then("See why with `kubectl describe %s -l %s -n %s`, and clean again with force.", kind.Resource, kube.Managed, s.Namespace)
		}
		if err != nil {
			return explain("delete Paddock's "+kind.Resource, err)
		}
	}
	return nil
}

// remove returns once no such object is left.
func (s *session) remove(ctx context.Context, kind kube.Kind, selector kube.Selector) error {
	var options metav1.DeleteOptions
	if kind == deployments { // so that it is listed until nothing can make a pod any more
		options.PropagationPolicy = new(metav1.DeletePropagationForeground)
	}
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		var list struct{ Items []object }
		if err := s.List(ctx, kind, selector, &list); err != nil || len(list.Items) == 0 {
			return err
		}
		for _, item := range list.Items {
			if item.Metadata.DeletionTimestamp != nil {
				continue
			}
			if err := s.Delete(ctx, kind, item.Metadata.Name, options); err != nil {
				return err
			}
		}
		var pods corev1.PodList
		if (kind == deployments || kind == kube.Pods) && s.List(ctx, kube.Pods, kube.Selector{Labels: kube.Managed}, &pods) == nil {
			s.releaseStuck(ctx, pods.Items)
		}
		if !pause(ctx, wait) {
			return ctx.Err()
		}
	}
}
