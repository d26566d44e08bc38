package kube

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/api"
	"paddock/backend/engine"
)

// What the computer that adds a cluster and the service in it agree on.
const (
	// Every object that either makes has this label with this value, so that all of it can be found and removed.
	LabelManager = "app.kubernetes.io/managed-by"
	Manager      = "paddock"
	// Managed selects those.
	Managed = LabelManager + "=" + Manager
	// LabelPart says what an object is for: PartService or PartSandbox.
	LabelPart   = "app.kubernetes.io/component"
	PartService = "service"
	PartSandbox = "sandbox"

	// SettingsVariable holds an api.Cluster as JSON. A service that has it takes its own namespace for its engine.
	SettingsVariable = "PADDOCK_CLUSTER"
	// AddressVariable holds the address of the service's pod, which a sandbox must be unable to reach.
	AddressVariable = "PADDOCK_POD_IP"
	// UserID is the service's user and group, and so the agent's.
	UserID = 1000
)

// Rule is a right on a kind of object. A Resource may name a subresource, as "pods/exec" does.
type Rule struct {
	Kind
	Verbs []string
}

// Rules are the rights that the service needs in its namespace.
var Rules = []Rule{
	{Pods, []string{"get", "list", "watch", "create", "delete"}},
	{Kind{"", "pods/exec"}, []string{"get", "create"}},
	{Claims, []string{"get", "list", "create", "delete"}},
	{Events, []string{"list"}},
	{NetworkPolicies, []string{"get", "list", "create"}},
}

// Meta names an object of Paddock's.
func Meta(name, part string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: map[string]string{LabelManager: Manager, LabelPart: part}}
}

// A pod on a node that has stopped answering is given up after this many seconds, where the default is 300.
const lostNodeSeconds = 30

// SandboxRights are those of the container in which the agent works.
func SandboxRights() *corev1.SecurityContext { return Rights(engine.Capabilities, true) }

// Rights gives a container those capabilities and no others.
func Rights(capabilities []string, sudo bool) *corev1.SecurityContext {
	granted := &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}
	for _, name := range capabilities {
		granted.Add = append(granted.Add, corev1.Capability(name))
	}
	return &corev1.SecurityContext{Capabilities: granted, AllowPrivilegeEscalation: &sudo}
}

// Place puts a pod where the cluster's settings say, on Linux with that architecture.
// The runtime class is left to the caller, as it is for sandboxes alone.
func Place(pod *corev1.PodSpec, settings api.Cluster, arch string) {
	pod.NodeSelector = map[string]string{corev1.LabelOSStable: "linux"}
	if arch != "" {
		pod.NodeSelector[corev1.LabelArchStable] = arch
	}
	for label, value := range settings.NodeSelector {
		pod.NodeSelector[label] = value
	}
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
			Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(lostNodeSeconds)),
		})
	}
	if settings.PullSecret != "" {
		pod.ImagePullSecrets = []corev1.LocalObjectReference{{Name: settings.PullSecret}}
	}
}

// Claim describes a volume of that many bytes, for one node at a time.
func Claim(meta metav1.ObjectMeta, settings api.Cluster, size int64) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: meta, Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources: corev1.VolumeResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceStorage: *resource.NewQuantity(size, resource.BinarySI)},
		},
	}}
	if settings.StorageClass != "" {
		claim.Spec.StorageClassName = &settings.StorageClass
	}
	return claim
}
