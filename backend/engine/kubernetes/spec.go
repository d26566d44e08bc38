package kubernetes

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"runtime"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/link"
	"paddock/backend/link/mirror"
	"paddock/backend/text/quantity"
)

const (
	keeperContainer, sandboxContainer = "keeper", "sandbox"
	// The Spec's name and labels, which need not be valid ones in Kubernetes, are kept in this annotation.
	annotation = "paddock/object"
	// The node evicts a sandbox that writes more than this outside its volume.
	systemDisk = 20 * quantity.GB
	// refused ends the keeper's start hook.
	refused = link.KeeperDir + "/refused"
)

// A throw-away pod has no caps of its own, and a quota admits no pod without any.
var throwawayCaps = link.Caps{CPUs: 2, Memory: 4 * quantity.GB}

// label makes a name a DNS label. It keeps the end, where a container's name has its id.
func label(name string) string {
	const longest, end = 63, 18
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	if len(name) > longest {
		name = name[:longest-end] + name[len(name)-end:]
	}
	return strings.Trim(name, "-")
}

func metaOf(spec engine.Spec, image string) metav1.ObjectMeta {
	meta := kube.Meta(label(spec.Name), kube.PartSandbox)
	described, _ := json.Marshal(engine.Object{ID: spec.Name, Labels: spec.Labels, Image: image}) // plain values
	meta.Annotations = map[string]string{annotation: string(described)}
	return meta
}

// objectOf undoes metaOf.
func objectOf(meta metav1.ObjectMeta) (object engine.Object) {
	_ = json.Unmarshal([]byte(meta.Annotations[annotation]), &object) // then it has no label that anyone asks for
	object.Created = meta.CreationTimestamp.Time
	return object
}

// mirrored says where the keeper has each of a Spec's mounts, and the sandbox's mounts of them. The boot folder comes first.
func mirrored(spec engine.Spec) (folders []mirror.Folder, mounts []corev1.VolumeMount) {
	for _, mount := range spec.Mounts {
		folder := mirror.Folder{Here: mount.Source, ReadOnly: mount.ReadOnly, Own: mount.Own}
		shown := corev1.VolumeMount{MountPath: mount.Target, ReadOnly: mount.ReadOnly}
		switch mount.Target {
		case "/etc/hosts", "/etc/resolv.conf": // the node writes these
			continue
		case link.BootDir:
			folder.There, shown.Name, shown.SubPath = link.KeeperBoot, "keeper", path.Base(link.KeeperBoot)
		default:
			folder.There = fmt.Sprintf("%s/%.8x", link.VolumeFolders, sha256.Sum256([]byte(mount.Source)))
			shown.Name, shown.SubPath = "volume", strings.TrimPrefix(folder.There, link.VolumeDir+"/")
		}
		folders, mounts = append(folders, folder), append(mounts, shown)
	}
	return folders, mounts
}

// generate describes a pod. With unplug, its keeper has the right to change the pod's network.
func generate(spec engine.Spec, image string, settings api.Cluster, unplug bool) *corev1.Pod {
	hostname := cmp.Or(label(spec.Hostname), "paddock")
	pod := &corev1.Pod{ObjectMeta: metaOf(spec, spec.Image), Spec: corev1.PodSpec{
		// The node starts them in this order.
		Containers:    []corev1.Container{keeperOf(settings, unplug), sandboxOf(spec, image)},
		Volumes:       volumesOf(spec),
		RestartPolicy: corev1.RestartPolicyNever, TerminationGracePeriodSeconds: new(int64(1)),
		AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		Hostname: hostname, HostAliases: []corev1.HostAlias{{IP: "127.0.0.1", Hostnames: []string{hostname}}},
		DNSPolicy: corev1.DNSNone, DNSConfig: &corev1.PodDNSConfig{Nameservers: []string{"127.0.0.1"}},
		SecurityContext: &corev1.PodSecurityContext{
			RunAsUser: new(int64(0)), RunAsGroup: new(int64(0)),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			Sysctls:        []corev1.Sysctl{{Name: "net.ipv4.ip_unprivileged_port_start", Value: "0"}},
		},
	}}
	pod.Annotations["kubectl.kubernetes.io/default-container"] = sandboxContainer
	// A service mesh's proxy would be a way out, and would answer the probe.
	pod.Labels["sidecar.istio.io/inject"], pod.Annotations["linkerd.io/inject"] = "false", "disabled"
	if settings.RuntimeClass != "" {
		pod.Spec.RuntimeClassName = &settings.RuntimeClass
	}
	kube.Place(&pod.Spec, settings, runtime.GOARCH)
	return pod
}

func volumesOf(spec engine.Spec) []corev1.Volume {
	scratch := func(medium corev1.StorageMedium, limit *resource.Quantity) corev1.VolumeSource {
		return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: medium, SizeLimit: limit}}
	}
	volumes := []corev1.Volume{{Name: "volume", VolumeSource: scratch("", nil)}, {Name: "keeper", VolumeSource: scratch("", nil)}}
	if spec.Keep {
		volumes[0].VolumeSource = corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: label(spec.Name)},
		}
	}
	if spec.SharedMemory > 0 {
		volumes = append(volumes, corev1.Volume{Name: "shm", VolumeSource: scratch(corev1.StorageMediumMemory, new(size(spec.SharedMemory)))})
	}
	return volumes
}

// keeperOf holds the sandbox's container back with its start hook, since the node starts the next one only after that.
// An init container would do the same, and take the node a second or two to notice.
func keeperOf(settings api.Cluster, unplug bool) corev1.Container {
	capabilities := []string{"CHOWN", "DAC_OVERRIDE", "FOWNER"}
	if unplug {
		capabilities = append(capabilities, "NET_ADMIN")
	}
	// The node cannot remove a pod while a hook runs, so this one ends with a service that has gone.
	awaitAdmission := `n=0; until [ -e ` + link.Admitted + ` ]; do [ -e ` + refused + ` ] && exit 1; ` +
		`[ $((n += 1)) -gt 40000 ] && exit 1; sleep 0.02; done`
	return corev1.Container{
		Name: keeperContainer, Image: settings.Image, ImagePullPolicy: corev1.PullIfNotPresent,
		Command: []string{"sh", "-c", `trap exit TERM; sleep 2147483647 & wait`},
		Lifecycle: &corev1.Lifecycle{
			PostStart: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"sh", "-c", awaitAdmission}}},
		},
		VolumeMounts:    []corev1.VolumeMount{{Name: "volume", MountPath: link.VolumeDir}, {Name: "keeper", MountPath: link.KeeperDir}},
		Resources:       resources(link.Caps{CPUs: 0.01, Memory: 32 * quantity.MB}, link.Caps{CPUs: 1, Memory: 512 * quantity.MB}, quantity.GB),
		SecurityContext: kube.Rights(capabilities, false),
	}
}

func sandboxOf(spec engine.Spec, image string) corev1.Container {
	_, mounts := mirrored(spec)
	if spec.Keep {
		mounts = append(mounts, corev1.VolumeMount{Name: "volume", SubPath: "home", MountPath: link.HomeDir})
	}
	for _, volume := range spec.Volumes { // no other pod can share it
		mounts = append(mounts, corev1.VolumeMount{Name: "volume", SubPath: volume.Name, MountPath: volume.Target})
	}
	if spec.SharedMemory > 0 {
		mounts = append(mounts, corev1.VolumeMount{Name: "shm", MountPath: "/dev/shm"})
	}
	limits := link.Caps{CPUs: cmp.Or(spec.Caps.CPUs, throwawayCaps.CPUs), Memory: cmp.Or(spec.Caps.Memory, throwawayCaps.Memory)}
	requests := limits
	if !spec.Keep {
		requests = link.Caps{CPUs: 0.1, Memory: min(limits.Memory, 256*quantity.MB)}
	}
	return corev1.Container{
		Name: sandboxContainer, Image: image, ImagePullPolicy: corev1.PullIfNotPresent, WorkingDir: "/",
		Command: []string{link.GuestPath}, Args: []string{"serve"}, VolumeMounts: mounts,
		Resources: resources(requests, limits, systemDisk), SecurityContext: kube.SandboxRights(),
	}
}

func size(bytes int64) resource.Quantity { return *resource.NewQuantity(bytes, resource.BinarySI) }

func resources(requests, limits link.Caps, disk int64) corev1.ResourceRequirements {
	list := func(caps link.Caps, disk int64) corev1.ResourceList {
		return corev1.ResourceList{
			corev1.ResourceCPU:    *resource.NewMilliQuantity(int64(caps.CPUs*1000+0.5), resource.DecimalSI),
			corev1.ResourceMemory: size(caps.Memory), corev1.ResourceEphemeralStorage: size(disk),
		}
	}
	return corev1.ResourceRequirements{Requests: list(requests, disk/40), Limits: list(limits, disk)}
}
