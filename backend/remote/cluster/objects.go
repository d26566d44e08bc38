package cluster

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/home"
	"paddock/backend/remote/tunnel"
)

const (
	// name is that of each of the service's objects, and container that of its pod's one container.
	name, container = "paddock-service", "service"
	mountPath       = "/data"
	// revisionNote tells the pod of the current template from one that is about to be replaced.
	revisionNote = "paddock/revision"
	rbac         = "rbac.authorization.k8s.io"
)

var (
	accounts    = kube.Kind{Resource: "serviceaccounts"}
	roles       = kube.Kind{Group: rbac, Resource: "roles"}
	bindings    = kube.Kind{Group: rbac, Resource: "rolebindings"}
	deployments = kube.Kind{Group: "apps", Resource: "deployments"}
)

// supervise is the pod's process 1. It waits for a paddock to be sent, and starts it again whenever it ends.
// The service's own lock lies on the volume, so a new pod's service does not begin while an old pod's is still ending.
// The volume's group would otherwise pass to each folder that is made, and show as a change of its mode.
const supervise = tunnel.FindFolder + `
trap 'kill "$child" 2>/dev/null; wait; exit 0' TERM INT
mkdir -p "$HOME" "$PADDOCK_HOME" && chmod g-s "$HOME" "$PADDOCK_HOME" && cd "$HOME" || exit 1
rm -f "$d"/paddock.*
while :; do
  if [ -x "$d/paddock" ]; then
    "$d/paddock" serve & child=$!
    wait "$child" && continue
    sleep 1 & child=$!
  else
    sleep 0.2 & child=$!
  fi
  wait "$child"
done`

// The API's own types for these would bring their whole groups into the service.
type (
	object struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	role struct {
		object
		Rules []policyRule `json:"rules"`
	}
	policyRule struct {
		APIGroups []string `json:"apiGroups"`
		Resources []string `json:"resources"`
		Verbs     []string `json:"verbs"`
	}
	deployment struct {
		object
		Spec struct {
			Replicas int                    `json:"replicas"`
			History  int                    `json:"revisionHistoryLimit"`
			Strategy map[string]any         `json:"strategy"`
			Selector metav1.LabelSelector   `json:"selector"`
			Template corev1.PodTemplateSpec `json:"template"`
		} `json:"spec"`
		Status struct {
			Conditions []struct{ Type, Message string } `json:"conditions"`
		} `json:"status,omitzero"`
	}
)

func meta() metav1.ObjectMeta { return kube.Meta(name, kube.PartService) }

// grant adds what the service needs to a role, and reports whether anything was missing.
// It takes nothing away, which a later version may need.
func (r *role) grant() (added bool) {
	for _, rule := range kube.Rules {
		missing := slices.DeleteFunc(slices.Clone(rule.Verbs), func(verb string) bool {
			return slices.ContainsFunc(r.Rules, func(has policyRule) bool {
				return slices.Contains(has.APIGroups, rule.Group) && slices.Contains(has.Resources, rule.Resource) && slices.Contains(has.Verbs, verb)
			})
		})
		if len(missing) > 0 {
			r.Rules, added = append(r.Rules, policyRule{[]string{rule.Group}, []string{rule.Resource}, missing}), true
		}
	}
	return added
}

func newBinding(namespace string) map[string]any {
	return map[string]any{
		"metadata": meta(),
		"roleRef":  map[string]string{"apiGroup": rbac, "kind": "Role", "name": name},
		"subjects": []map[string]string{{"kind": "ServiceAccount", "name": name, "namespace": namespace}},
	}
}

func newDeployment(settings api.Cluster, arch string) *deployment {
	d := &deployment{object: object{meta()}}
	d.Spec.Replicas, d.Spec.Strategy, d.Spec.Selector.MatchLabels = 1, map[string]any{"type": "Recreate"}, meta().Labels
	d.Spec.Template.Labels, d.Spec.Template.Spec = meta().Labels, servicePod(settings, arch)
	encoded, _ := json.Marshal(d.Spec.Template.Spec) // it has nothing that cannot be
	sum := sha256.Sum256(encoded)
	d.Spec.Template.Annotations = map[string]string{revisionNote: hex.EncodeToString(sum[:8])}
	return d
}

// settings are those that the service was given.
func (d *deployment) settings() (settings api.Cluster) {
	for _, c := range d.Spec.Template.Spec.Containers {
		for _, variable := range c.Env {
			if variable.Name == kube.SettingsVariable {
				_ = json.Unmarshal([]byte(variable.Value), &settings) // then they are set anew
			}
		}
	}
	return settings
}

func (d *deployment) arch() string { return d.Spec.Template.Spec.NodeSelector[corev1.LabelArchStable] }

func servicePod(settings api.Cluster, arch string) corev1.PodSpec {
	encoded, _ := json.Marshal(settings) // it is only text
	pod := corev1.PodSpec{
		ServiceAccountName: name, AutomountServiceAccountToken: new(true), EnableServiceLinks: new(false),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(int64(kube.UserID)), RunAsGroup: new(int64(kube.UserID)),
			FSGroup: new(int64(kube.UserID)), FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Volumes: []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name},
		}}},
		Containers: []corev1.Container{{
			Name: container, Image: settings.Image, ImagePullPolicy: corev1.PullIfNotPresent, Command: []string{"sh", "-c", supervise},
			Env: []corev1.EnvVar{
				{Name: home.Variable, Value: mountPath + "/paddock"},
				{Name: "HOME", Value: mountPath + "/home"},
				{Name: kube.SettingsVariable, Value: string(encoded)},
				{Name: kube.AddressVariable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}}},
			},
			VolumeMounts:             []corev1.VolumeMount{{Name: "data", MountPath: mountPath}},
			Resources:                corev1.ResourceRequirements{Requests: amounts("100m", "256Mi"), Limits: amounts("2", "2Gi")},
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		}},
	}
	kube.Place(&pod, settings, arch)
	return pod
}

// trialSandbox has what admission looks at in a sandbox's pod: root, a few capabilities, and the runtime class.
func trialSandbox(settings api.Cluster, arch string) corev1.PodSpec {
	rights := kube.SandboxRights()
	rights.RunAsUser = new(int64(0))
	pod := corev1.PodSpec{Containers: []corev1.Container{{
		Name: "sandbox", Image: settings.Image, SecurityContext: rights,
		Resources: corev1.ResourceRequirements{Requests: amounts("1", "1Gi"), Limits: amounts("1", "1Gi")},
	}}}
	if settings.RuntimeClass != "" {
		pod.RuntimeClassName = &settings.RuntimeClass
	}
	kube.Place(&pod, settings, arch)
	return pod
}

func amounts(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}
