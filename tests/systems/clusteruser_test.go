package systems

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/tests/rig"
)

const remoteName = "work"

// developer has a laptop with no engine, and one namespace of the cluster. Its job's commands go to that remote.
type developer struct {
	job
	laptop    *rig.Computer
	admin     cluster
	namespace string
}

// atLaptop is a system whose sandboxes are on a remote, if one is named.
type atLaptop struct {
	*rig.Computer
	remote, project string
}

func (l atLaptop) paddock(args ...string) *exec.Cmd {
	if l.remote != "" {
		args = append([]string{"--remote", l.remote}, args...)
	}
	return l.Command(context.Background(), "paddock", args...)
}

func (l atLaptop) shell(script string) *exec.Cmd {
	return l.Command(context.Background(), "sh", "-c", "mkdir -p "+l.project+" && cd "+l.project+" && "+script)
}

// newDeveloper is given the namespace and the role, and has not added the remote.
func newDeveloper(t *testing.T, c cluster, namespace, role string) developer {
	t.Helper()
	laptop, err := rig.NewComputer(true)
	must(t, err)
	withEngine := laptop.Env
	t.Cleanup(func() {
		laptop.Env = withEngine
		must(t, laptop.Close())
	})
	laptop.Env = append(laptop.Env, "CONTAINER_HOST=unix://"+laptop.Path("run/no-engine.sock"))
	output(t, exec.Command("install", "-D", "--mode=600", c.dir+"/developer.conf", laptop.Path("user/.kube/config")))
	must(t, laptop.Give(laptop.Path("user")))

	d := developer{laptop: laptop, admin: c, namespace: namespace}.in(t)
	d.admin.kubectl("create", "namespace", namespace)
	d.admin.apply(role, "--namespace", namespace)
	d.kubectl("create", "rolebinding", "developer", "--user", "developer", "--role", d.names("roles")[0])
	return d
}

// guideRole is the Role that the manual says to ask for.
func guideRole(t *testing.T) string {
	t.Helper()
	guide, err := os.ReadFile(filepath.Join(rig.Repository(), "docs/guides/cluster.md"))
	must(t, err)
	role := regexp.MustCompile(`(?s)apiVersion: rbac\S*\nkind: Role\n.*?\n(---|` + "```)").FindSubmatch(guide)
	if role == nil {
		t.Fatal("the guide shows no Role")
	}
	return regexp.MustCompile(`(?m)^ +namespace: .*\n`).ReplaceAllString(strings.TrimSuffix(string(role[0]), string(role[1])), "")
}

// in is the developer for a subtest, which has a project folder of its own.
func (d developer) in(t *testing.T) developer {
	project := d.laptop.Path("user/" + filepath.Base(t.Name()))
	d.job, d.admin.t = job{system: atLaptop{d.laptop, remoteName, project}, t: t, folder: project, copied: true}, t
	return d
}

// step runs a subtest, and removes the sandboxes that it leaves.
func (d developer) step(name string, step func(developer)) {
	d.t.Run(name, func(t *testing.T) {
		d := d.in(t)
		t.Cleanup(func() {
			if t.Failed() {
				t.Log(d.kubectl("get", "pods,persistentvolumeclaims", "--output", "wide"), "\n", d.serviceLog())
			}
			for _, left := range data[[]api.Sandbox](d.job, "ls") {
				d.do("rm", "--force", left.Name)
			}
		})
		step(d)
	})
}

// here is for commands that are the laptop's own.
func (d developer) here() job {
	return job{system: atLaptop{Computer: d.laptop}, t: d.t}
}

func (d developer) addRemote() []string {
	return []string{"remote", "add", remoteName, "k8s://rig/" + d.namespace, "--yes"}
}

// refused runs paddock, which must fail and say these things.
func (j job) refused(args []string, words ...string) {
	j.t.Helper()
	said, err := j.paddock(args...).CombinedOutput()
	j.t.Logf("paddock %s: %s", strings.Join(args, " "), said)
	equal(j.t, "it has failed", err != nil, true)
	says(j.t, string(said), words...)
}

func says(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from: %s", word, text)
		}
	}
}

// kubectl is the administrator's, in the developer's namespace.
func (d developer) kubectl(args ...string) string {
	d.t.Helper()
	return d.admin.kubectl(append([]string{"--namespace", d.namespace}, args...)...)
}

// names lists the objects of these kinds.
func (d developer) names(kinds string) []string {
	d.t.Helper()
	return strings.Fields(d.kubectl("get", kinds, "--output", "jsonpath={.items[*].metadata.name}"))
}

// pods lists those of a part, kube.PartService or kube.PartSandbox.
func (d developer) pods(part string) []corev1.Pod {
	d.t.Helper()
	var list corev1.PodList
	must(d.t, json.Unmarshal([]byte(d.kubectl("get", "pods", "--selector", kube.LabelPart+"="+part, "--output", "json")), &list))
	return list.Items
}

// pod waits until one pod of that part runs and is not on its way out.
func (d developer) pod(part string) corev1.Pod {
	d.t.Helper()
	var pods []corev1.Pod
	eventually(d.t, "one pod of a "+part, func() bool {
		pods = slices.DeleteFunc(d.pods(part), func(pod corev1.Pod) bool {
			return pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning
		})
		return len(pods) == 1
	})
	return pods[0]
}

// inPod prepares a script that goes round Paddock.
func (d developer) inPod(pod, script string) *exec.Cmd {
	return d.admin.command("--namespace", d.namespace, "exec", pod, "--", "sh", "-c", script)
}

func (d developer) serviceLog() string {
	var log strings.Builder
	for _, pod := range d.pods(kube.PartService) {
		said, _ := d.admin.command("--namespace", d.namespace, "logs", "--tail", "40", pod.Name).CombinedOutput() // its node may be off
		fmt.Fprintf(&log, "The log of %s:\n%s", pod.Name, said)
	}
	return log.String()
}
