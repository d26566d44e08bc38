package kubernetes

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync/atomic"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/link"
)

const policyName = "paddock-sandboxes"

// fence keeps the pods off the network in two ways, either of which is enough: their keepers unplug them, and a policy denies them all.
type fence struct {
	cluster *kube.Client
	// probe is the address of a listener that no pod may reach. It does nothing but accept.
	probe    net.Listener
	policied atomic.Bool
}

func newFence(cluster *kube.Client, address string) (*fence, error) {
	if net.ParseIP(address) == nil {
		return nil, api.Errorf(api.CodeInvalid, "%s does not hold the pod's address.", kube.AddressVariable).Then("Add the remote again.")
	}
	probe, err := net.Listen("tcp", net.JoinHostPort(address, "0"))
	if err != nil {
		return nil, err
	}
	go func() {
		for conn, err := probe.Accept(); !errors.Is(err, net.ErrClosed); conn, err = probe.Accept() {
			if err == nil {
				conn.Close()
			} else {
				time.Sleep(100 * time.Millisecond) // for a descriptor to come free
			}
		}
	}()
	return &fence{cluster: cluster, probe: probe}, nil
}

// raise makes the policy, before the first pod.
func (f *fence) raise(ctx context.Context) error {
	if f.policied.Load() {
		return nil
	}
	meta := kube.Meta(policyName, kube.PartSandbox)
	err := f.cluster.Create(ctx, kube.NetworkPolicies, &networkingv1.NetworkPolicy{ObjectMeta: meta, Spec: networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: meta.Labels},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress},
	}})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return kube.Explain("make a network policy", err)
	}
	f.policied.Store(true)
	return nil
}

// judge refuses a pod with those labels that has a way out. One closed way proves that policies are enforced, and no more than that:
// they add up, so any other that opens a way counts too.
func (f *fence) judge(ctx context.Context, seal link.Seal, podLabels map[string]string) error {
	const either = "Ask the cluster's administrator %s, or to let this namespace's pods have the capability NET_ADMIN."
	switch {
	case seal.Reached:
		f.policied.Store(false) // it may have been deleted
		return api.Errorf(api.CodeForbidden, "The sandbox was not started, as its pod could reach the cluster's network: "+
			"the network plug-in does not enforce its NetworkPolicy, and Paddock may not take the pod's interface down.").
			Then(either, "for a plug-in that enforces policies")
	case seal.Unplugged:
		return nil
	}
	var list networkingv1.NetworkPolicyList
	if err := f.cluster.List(ctx, kube.NetworkPolicies, kube.Selector{}, &list); err != nil {
		return kube.Explain("list the network policies", err)
	}
	closed := false
	for _, policy := range list.Items {
		selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
		if err == nil && !selector.Matches(labels.Set(podLabels)) {
			continue
		}
		governs := slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		if closed = closed || governs; governs && len(policy.Spec.Egress) > 0 {
			return api.Errorf(api.CodeForbidden, "The sandbox was not started, as the NetworkPolicy %s would let its pod out.", policy.Name).
				Then(either, "to keep that policy off pods with the label "+kube.LabelPart+"="+kube.PartSandbox)
		}
	}
	if !closed {
		f.policied.Store(false)
		return api.Errorf(api.CodeConflict, "The sandbox was not started, as the NetworkPolicy %s has gone.", policyName).Then("Try again.")
	}
	return nil
}
