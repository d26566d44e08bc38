package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

// So many nodes and volumes are looked at. A cluster with more gets the benefit of the doubt.
const maxListed = "200"

// check has the cluster try what is planned. Its admission knows quotas and policies that the user may not read.
func (p *plan) check(ctx context.Context) {
	for _, w := range p.writes {
		switch {
		case w.kind == bindings: // it is admitted only once its role exists
		case w.kind == kube.Claims && w.verb == "POST":
			var admitted corev1.PersistentVolumeClaim
			if p.refused("make the service's volume", p.try(ctx, w, &admitted)) {
				admitted.Spec.StorageClassName = nil
				if p.Settings.StorageClass == "" {
					continue
				}
			}
			p.checkStorage(ctx, admitted.Spec.StorageClassName)
		default:
			p.refused("take "+w.kind.Resource+"/"+name, p.try(ctx, w, nil))
		}
	}
	if p.Joins && p.Settings.StorageClass != "" {
		p.checkStorage(ctx, nil)
	}
	p.checkPods(ctx)
	p.checkSecret(ctx)
	p.noteQuotas(ctx)
}

// try is a dry run.
func (p *plan) try(ctx context.Context, w write, admitted any) error {
	if p.failure != nil {
		return p.failure
	}
	return p.heard(kube.Do(ctx, p.request(w).Param("dryRun", "All"), w.body, admitted))
}

// refused notes why a dry run failed, unless that is a missing right, which has been named.
func (p *plan) refused(doing string, err error) bool {
	if err == nil || p.failure != nil {
		return err != nil
	}
	switch said := err.Error(); { // the API has one reason for all that admission refuses
	case strings.Contains(said, `" cannot `) || strings.Contains(said, "attempting to grant RBAC permissions"):
	case strings.Contains(said, "quota"):
		p.object(api.Errorf(api.CodeConflict, "The namespace's quota has no room to %s: %s", doing, kube.Quote(cause(err))).
			Then("Ask the cluster's administrator for a larger quota."))
	default:
		p.object(api.AsError(explain(doing, err)))
	}
	return true
}

// cause leaves out the name of an object that was only tried.
func cause(err error) string {
	if _, why, found := strings.Cut(err.Error(), "is forbidden: "); found {
		return why
	}
	return err.Error()
}

func (p *plan) tryPod(ctx context.Context, part string, spec corev1.PodSpec) error {
	spec.ServiceAccountName, spec.AutomountServiceAccountToken = "", new(false) // the account may not exist yet
	return p.try(ctx, write{"POST", kube.Pods, corev1.Pod{ObjectMeta: kube.Meta("paddock-trial", part), Spec: spec}}, nil)
}

func (p *plan) checkPods(ctx context.Context) {
	overQuota := func(err error) bool { return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "quota") }
	// A service that is there gives up its own share as it restarts.
	if err := p.tryPod(ctx, kube.PartService, servicePod(p.Settings, p.arch)); !p.Joins || !overQuota(err) {
		p.refused("run the service's pod", err)
	}
	switch err := p.tryPod(ctx, kube.PartSandbox, trialSandbox(p.Settings, p.arch)); {
	case err == nil:
	case strings.Contains(err.Error(), "violates PodSecurity"):
		p.object(api.Errorf(api.CodeForbidden, "The namespace's Pod Security level forbids sandboxes, which run as root.").
			Then("Ask the cluster's administrator to label it pod-security.kubernetes.io/enforce=baseline."))
	case strings.Contains(err.Error(), "RuntimeClass") && strings.Contains(err.Error(), "not found"):
		p.object(api.Errorf(api.CodeNotFound, "The cluster has no runtime class %s.", p.Settings.RuntimeClass).
			Then("Choose one that `kubectl get runtimeclasses` lists."))
	case overQuota(err):
		p.Notes = append(p.Notes, "The quota has no room for a sandbox with 1 core and 1 GB: "+kube.Quote(cause(err)))
	default:
		p.refused("run a sandbox's pod", err)
	}
}

// checkStorage is given the class that admission has filled in, which tells of a default that the user may not read.
func (p *plan) checkStorage(ctx context.Context, admitted *string) {
	class := p.Settings.StorageClass
	if class == "" && admitted != nil {
		p.Notes = append(p.Notes, fmt.Sprintf("Volumes are of the cluster's default storage class, %.253s.", *admitted))
		return
	}
	if class != "" && !apierrors.IsNotFound(p.read(ctx, "/apis/storage.k8s.io/v1/storageclasses/"+class, nil)) {
		return
	}
	// Volumes that an administrator has made by hand need no class.
	var volumes corev1.PersistentVolumeList
	_ = kube.Do(ctx, p.REST.Get().AbsPath("/api/v1/persistentvolumes").Param("limit", maxListed), nil, &volumes) // then there are none
	if volumes.Continue != "" || slices.ContainsFunc(volumes.Items, func(volume corev1.PersistentVolume) bool {
		return volume.Spec.StorageClassName == class && volume.Status.Phase == corev1.VolumeAvailable
	}) {
		return
	}
	lacks := "default storage class"
	if class != "" {
		lacks = "storage class " + class
	}
	p.object(api.Errorf(api.CodeNotFound, "The cluster has no %s.", lacks).
		Then("Give a storage class that `kubectl get storageclasses` lists."))
}

func (p *plan) checkSecret(ctx context.Context) {
	if p.Settings.PullSecret == "" || p.failure != nil {
		return
	}
	// Its content is not asked for.
	request := p.Request("GET", kube.Kind{Resource: "secrets"}, p.Settings.PullSecret).
		SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
	if apierrors.IsNotFound(kube.Do(ctx, request, nil, nil)) {
		p.object(api.Errorf(api.CodeNotFound, "The namespace has no secret %s.", p.Settings.PullSecret).
			Then("Make it with `kubectl create secret docker-registry`, or name another."))
	}
}

// checkNodes finds the architecture too, if all nodes that fit have the same.
func (p *plan) checkNodes(ctx context.Context) {
	var pod corev1.PodSpec
	kube.Place(&pod, p.Settings, p.arch)
	selector := labels.Set(pod.NodeSelector).String()
	var nodes struct {
		Metadata struct{ Continue string }
		Items    []object
	}
	if kube.Do(ctx, p.REST.Get().AbsPath("/api/v1/nodes").Param("labelSelector", selector).Param("limit", maxListed), nil, &nodes) != nil {
		return // few users may read them
	}
	found := map[string]bool{}
	for _, node := range nodes.Items {
		found[node.Metadata.Labels[corev1.LabelArchStable]] = true
	}
	switch {
	case nodes.Metadata.Continue != "":
	case len(found) == 0: // an autoscaler may add one
		p.Notes = append(p.Notes, "No node has the labels "+selector+" now, so nothing runs until one does.")
	case len(found) == 1:
		p.arch = nodes.Items[0].Metadata.Labels[corev1.LabelArchStable]
	}
}

func (p *plan) noteQuotas(ctx context.Context) {
	var quotas corev1.ResourceQuotaList
	_ = p.read(ctx, p.path(kube.Kind{Resource: "resourcequotas"}), &quotas) // the dry runs have met them anyway
	for _, quota := range quotas.Items {
		var left []string
		for _, what := range slices.Sorted(maps.Keys(quota.Status.Hard)) {
			amount := quota.Status.Hard[what]
			amount.Sub(quota.Status.Used[what])
			left = append(left, string(what)+" "+amount.String())
		}
		if left != nil {
			p.Notes = append(p.Notes, fmt.Sprintf("The quota %.253s has this left: %s", quota.Name, kube.Quote(strings.Join(left, ", "))))
		}
	}
}
