package kubernetes

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/tests/foldertest"
)

// project is a sandbox's Spec, with its one folder as the service has it and as its pod has.
func (c *cluster) project() (spec engine.Spec, here, there foldertest.Folder) {
	here = foldertest.New(c.t, string(c.data))
	here.Write(c.t, "notes", "first")
	spec = engine.Spec{Name: "shop", Image: "base", Keep: true, Mounts: []engine.Mount{{Source: string(here), Target: "/shop"}}}
	folders, _ := mirrored(spec)
	return spec, here, foldertest.Folder(c.node.At(folders[0].There))
}

func runs(t *testing.T, e *Engine) bool {
	t.Helper()
	running, err := e.Running(t.Context(), "shop")
	must(t, err)
	return running
}

func refusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
}

func TestAStopFreesThePodAndKeepsTheWork(t *testing.T) {
	c := newCluster(t)
	e := c.service()
	spec, here, there := c.project()
	must(t, e.Run(t.Context(), spec))
	c.has("persistentvolumeclaims/shop pods/shop")
	equal(t, "the file in the pod", there.Text("notes"), "first")

	there.Write(t, "notes", "the last edit")
	must(t, e.Stop(t.Context(), spec.Name))
	c.has("persistentvolumeclaims/shop")
	equal(t, "it runs", runs(t, e), false)
	equal(t, "the file after a stop", here.Text("notes"), "the last edit")

	must(t, e.Sync(t.Context(), string(here), false))
	here.Write(t, "notes", "undone")
	must(t, e.Run(t.Context(), spec))
	equal(t, "what changed while it was stopped", there.Text("notes"), "undone")
	must(t, e.Remove(t.Context(), spec.Name))
	c.has("")
}

func TestWorkThatOnlyTheVolumeHasOutlastsItsPod(t *testing.T) {
	for reason, words := range map[string]string{
		"EvictionByEvictionAPI": "Its pod was evicted from the node node1.", "DeletionByTaintManager": "Its node node1 was lost.",
		"": "Its pod was deleted.",
	} {
		t.Run(words, func(t *testing.T) {
			c := newCluster(t)
			e := c.service()
			spec, here, there := c.project()
			must(t, e.Run(t.Context(), spec))
			pod := c.pod("shop")
			if pod.DeletionTimestamp = new(metav1.Now()); reason != "" {
				pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason}}
			}
			c.put("pods/shop", pod)
			<-e.attached("shop").pair.Ended()
			there.Write(t, "notes", "never fetched")
			c.put("pods/shop", nil)
			equal(t, "it runs", runs(t, e), false)
			equal(t, "why", e.Interruption("shop"), words)

			kill(e)
			e = c.service()
			equal(t, "a checkpoint is refused", errors.Is(e.Sync(t.Context(), string(here), false), engine.ErrBehind), true)
			must(t, e.Run(t.Context(), spec))
			must(t, e.Sync(t.Context(), string(here), false))
			equal(t, "the file", here.Text("notes"), "never fetched")
		})
	}
}

func TestANewServiceJoinsThePodThatRuns(t *testing.T) {
	c := newCluster(t)
	e := c.service()
	spec, here, there := c.project()
	must(t, e.Run(t.Context(), spec))
	first := c.pod("shop").UID
	kill(e)
	there.Write(t, "notes", "meanwhile")

	e = c.service()
	must(t, e.Run(t.Context(), spec))
	stream, err := e.Dial(t.Context(), "shop")
	must(t, err)
	defer stream.Close()
	must(t, e.Sync(t.Context(), string(here), false))
	equal(t, "the file", here.Text("notes"), "meanwhile")
	equal(t, "the pod", c.pod("shop").UID, first)
}

func TestNoSandboxStartsWithAWayOut(t *testing.T) {
	opening := networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Name: "dns"}, Spec: networkingv1.NetworkPolicySpec{
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeEgress}, Egress: []networkingv1.NetworkPolicyEgressRule{{}},
	}}
	forOthers := opening
	forOthers.Spec.PodSelector.MatchLabels = map[string]string{"app": "web"}
	for name, test := range map[string]struct {
		seal    link.Seal
		policy  any
		refusal string
	}{
		"an enforced policy":         {},
		"a policy for other pods":    {policy: forOthers},
		"unplugged":                  {seal: link.Seal{Unplugged: true}, policy: opening},
		"a policy that is ignored":   {seal: link.Seal{Reached: true}, refusal: "does not enforce its NetworkPolicy"},
		"reached although unplugged": {seal: link.Seal{Unplugged: true, Reached: true}, refusal: "could reach"},
		"a policy that opens a way":  {policy: opening, refusal: "NetworkPolicy dns would let its pod out"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			c.seal, c.baseline = test.seal, !test.seal.Unplugged
			c.put("networkpolicies/dns", test.policy)
			spec, _, _ := c.project()
			err := c.service().Run(t.Context(), spec)
			if test.refusal == "" {
				must(t, err)
				return
			}
			refusal(t, err, test.refusal)
			c.has("persistentvolumeclaims/shop")
			equal(t, "sandboxes that were let start", c.admitted, 0)
		})
	}
}

func TestAStartSaysWhatItWaitsFor(t *testing.T) {
	t.Run("room", func(t *testing.T) {
		t.Parallel()
		c := newCluster(t)
		c.stuck = &corev1.PodStatus{Conditions: []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "2 Insufficient cpu. preemption: not helpful",
		}}}
		spec, _, _ := c.project()
		spec.Waiting = errors.New
		equal(t, "the reason", fmt.Sprint(c.service().Run(t.Context(), spec)), "No node has room for it: 2 Insufficient cpu.")
		c.has("persistentvolumeclaims/shop")
	})
	t.Run("image", func(t *testing.T) {
		t.Parallel()
		c := newCluster(t)
		c.stuck = &corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			Image: "base", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "denied\x1b[2J"}},
		}}}
		spec, _, _ := c.project()
		err := c.service().Run(t.Context(), spec)
		refusal(t, err, "cannot download the image base: denied")
		equal(t, "the cluster's escape gets through", strings.Contains(fmt.Sprint(err), "\x1b"), false)
	})
}

func TestLayersNeedNoRegistry(t *testing.T) {
	c := newCluster(t)
	e, beneath := c.service(), "base"
	for _, name := range []string{"tools", "agent"} {
		must(t, e.Run(t.Context(), engine.Spec{Name: name, Image: beneath, ToCommit: true}))
		beneath = ownRefs + name
		must(t, errors.Join(e.Stop(t.Context(), name), e.Commit(t.Context(), name, beneath), e.Remove(t.Context(), name)))
	}
	c.has("")

	e = c.service()
	must(t, e.Run(t.Context(), engine.Spec{Name: "shop", Image: beneath}))
	equal(t, "what the node downloads", c.pod("shop").Spec.Containers[1].Image, "base")
	layers, err := gzip.NewReader(bytes.NewReader(c.layers))
	must(t, err)
	unpacked, err := io.ReadAll(layers)
	must(t, err)
	equal(t, "what is unpacked", string(unpacked), "[tools][agent]")
	refusal(t, e.RemoveImage(t.Context(), ownRefs+"tools"), "built on that one")
	must(t, e.RemoveImage(t.Context(), beneath))
	refusal(t, e.Run(t.Context(), engine.Spec{Name: "other", Image: beneath}), "has been removed")
}

func TestAPodHasItsCapsTheRemotesSettingsAndNoRights(t *testing.T) {
	settings := api.Cluster{RuntimeClass: "gvisor", NodeSelector: map[string]string{"pool": "agents"}, PullSecret: "login", Image: "base"}
	pod := generate(engine.Spec{Name: "shop", Keep: true, Caps: link.Caps{CPUs: 1.5, Memory: 3 << 30}}, "other", settings, true).Spec
	equal(t, "a token", *pod.AutomountServiceAccountToken, false)
	equal(t, "the settings", *pod.RuntimeClassName+" "+pod.NodeSelector["pool"]+" "+pod.ImagePullSecrets[0].Name, "gvisor agents login")
	equal(t, "the keeper's image", pod.Containers[0].Image, "base")
	sandbox := pod.Containers[1]
	for _, caps := range []corev1.ResourceList{sandbox.Resources.Requests, sandbox.Resources.Limits} {
		equal(t, "the caps", fmt.Sprint(caps.Cpu(), " ", caps.Memory()), "1500m 3Gi")
	}
	equal(t, "it can plug itself in", slices.Contains(sandbox.SecurityContext.Capabilities.Add, "NET_ADMIN"), false)
	for _, mount := range sandbox.VolumeMounts {
		equal(t, "it sees all of a keeper's volume at "+mount.MountPath, mount.SubPath == "", false)
	}
}

func TestAnAgentsSettingsAreMountedReadOnly(t *testing.T) {
	_, mounts := mirrored(engine.Spec{Mounts: []engine.Mount{
		{Source: "/boot/hosts", Target: "/etc/hosts", ReadOnly: true}, {Source: "/settings", Target: "/etc/claude-code", ReadOnly: true},
	}})
	equal(t, fmt.Sprint(mounts), len(mounts) == 1 && mounts[0].MountPath == "/etc/claude-code" && mounts[0].ReadOnly, true)
}

func TestALongNameKeepsItsID(t *testing.T) {
	name := label("paddock-" + strings.Repeat("My_App.", 9) + "-1a2b3c4d")
	equal(t, name, len(name) <= 63 && strings.HasPrefix(name, "paddock-my-app-") && strings.HasSuffix(name, "-1a2b3c4d"), true)
}
