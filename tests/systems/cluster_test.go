package systems

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/tests/rig"
)

// TestCluster has a Kubernetes cluster as a remote.
func TestCluster(t *testing.T) { useCluster(t, startCluster(t), "team") }

func useCluster(t *testing.T, c cluster, namespace string) {
	d := newDeveloper(t, c, namespace, guideRole(t))
	before := d.everything()
	t.Log(d.here().do(d.addRemote()...))
	d.do("setup", "--yes")

	d.step("MainJob", developer.mainJob)
	d.step("Contract", developer.contract)
	d.step("NoWayOut", developer.noWayOut)
	d.step("PortAndSSH", developer.portAndSSH)
	d.step("Reasons", developer.reasons)
	d.step("Stop", developer.stop)
	d.step("Eviction", developer.eviction)
	d.step("DeletedPod", developer.deletedPod)
	d.step("ServiceRestart", developer.serviceRestart)
	d.step("LostNode", developer.lostNode)
	d.step("Speed", developer.speed)
	d.step("Crowd", developer.crowd)
	d.step("TenTasks", developer.tenTasks)
	t.Run("MissingRight", func(t *testing.T) { missingRight(t, c, namespace+"-lacking") })
	t.Run("OpenNetwork", func(t *testing.T) { openNetwork(t, c, namespace+"-baseline") })

	t.Run("Clean", func(t *testing.T) {
		d := d.in(t)
		d.do("create", "running")
		d.do("create", "stopped")
		d.do("stop", "stopped")
		d.do("exec", "running", "--", "sh", "-c", "echo mine >work")
		d.here().refused([]string{"remote", "rm", remoteName, "--clean", "--yes"}, "nowhere else", "--force")
		t.Log(d.here().do("remote", "rm", remoteName, "--clean", "--yes", "--force"))
		eventually(t, "the namespace to be as it was", func() bool { return d.everything() == before })
	})
}

// everything lists what is in the namespace, but for what Kubernetes puts there.
func (d developer) everything() string {
	d.t.Helper()
	kinds := slices.DeleteFunc(strings.Fields(d.kubectl("api-resources", "--namespaced", "--verbs", "list", "--output", "name")),
		func(kind string) bool { return strings.HasPrefix(kind, "events") })
	return d.kubectl("get", strings.Join(kinds, ","), "--output", "name",
		"--field-selector", "metadata.name!=default,metadata.name!=kube-root-ca.crt")
}

func (d developer) mainJob() {
	d.check()
	d.create()
	d.caps()
	d.command()
	equal(d.t, "what sudo prints", d.inside("sudo true 2>&1"), "")
	d.hiddenFiles()
	d.privateFolder()
	d.git()
	d.undo()
	d.remove()
	eventually(d.t, "only the service's pod and volume to be left", func() bool { return len(d.names("pods,persistentvolumeclaims")) == 2 })
}

// caps differs from the main job's, since only a node's own settings can cap a pod's processes.
func (d developer) caps() {
	limits, asked := d.sandbox().Limits, d.pod(kube.PartSandbox).Spec.Containers[1].Resources
	equal(d.t, "the CPU cap ("+limits.CPUs.Reason+")", limits.CPUs.Held, api.Enforced)
	equal(d.t, "the memory cap ("+limits.Memory.Reason+")", limits.Memory.Held, api.Enforced)
	equal(d.t, "the process cap is said to bind", limits.Pids.Held == api.Enforced, false)
	equal(d.t, "the pod's limits", fmt.Sprint(asked.Limits.Cpu(), " ", asked.Limits.Memory()), "900m 512Mi")
	equal(d.t, "the pod's requests", fmt.Sprint(asked.Requests.Cpu(), " ", asked.Requests.Memory()), "900m 512Mi")
	equal(d.t, "the caps inside", d.inside(`cd /sys/fs/cgroup; if [ -e cpu.max ]; then echo $(cat cpu.max memory.max)
		else echo $(cat cpu/cpu.cfs_quota_us cpu/cpu.cfs_period_us memory/memory.limit_in_bytes); fi`), "90000 100000 536870912")
}

// contract runs the engines' contract beside the service, whose rights and variables it needs.
func (d developer) contract() {
	program := filepath.Join(d.t.TempDir(), "contract")
	output(d.t, exec.Command("go", "test", "-c", "-vet=off", "-ldflags=-s", "-tags", rig.Tags, "-o", program, "../enginecontract"))
	built, err := os.Open(program)
	must(d.t, err)
	defer built.Close()
	cmd := d.admin.command("--namespace", d.namespace, "exec", "--stdin", d.pod(kube.PartService).Name, "--", "sh", "-c",
		`mkdir /data/contract && cd /data/contract && cat >test && chmod +x test &&
		PADDOCK_HOME=$PWD TMPDIR=$PWD CONTRACT_ENDPOINT=kubernetes ./test -test.run='^TestContract$' -test.v -test.timeout=10m`)
	cmd.Stdin = built
	d.t.Log(output(d.t, cmd))
}

// noWayOut aims at a server in the cluster's own network, which answers with the caller's address.
func (d developer) noWayOut() {
	listener, err := inNetwork(d.admin, func() (net.Listener, error) { return net.Listen("tcp", "203.0.113.200:0") })
	must(d.t, err)
	defer listener.Close()
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { // until it is closed
			caller, _, _ := net.SplitHostPort(request.RemoteAddr)
			fmt.Fprint(w, caller)
		}))
	}()
	direct := "curl --noproxy '*' --fail --silent --max-time 5 http://" + listener.Addr().String() + " || echo refused"
	service := d.pod(kube.PartService)
	equal(d.t, "an ordinary pod gets there", output(d.t, d.inPod(service.Name, direct)), service.Status.PodIP)

	d.do("create", sandbox, "--unattended")
	pod := d.pod(kube.PartSandbox)
	equal(d.t, "service account tokens", d.inside("ls /var/run/secrets/kubernetes.io 2>/dev/null; true"), "")
	equal(d.t, "with no rule", d.inside(direct), "refused")
	equal(d.t, "with no rule, and round Paddock", output(d.t, d.inPod(pod.Name, direct)), "refused")
	equal(d.t, "routes", d.inside("grep eth0 /proc/net/route /proc/net/ipv6_route; true"), "")
	obtainable, err := strconv.ParseUint(d.inside("sed -n 's/^CapBnd:\t//p' /proc/self/status"), 16, 64)
	must(d.t, err)
	equal(d.t, "rights that could bring the network back", obtainable&(1<<unix.CAP_NET_ADMIN|1<<unix.CAP_SYS_ADMIN), 0)

	d.do("net", "allow", sandbox, listener.Addr().String())
	equal(d.t, "who calls, once it is allowed", d.inside("curl --fail --silent http://"+listener.Addr().String()), service.Status.PodIP)
}

func (d developer) portAndSSH() {
	d.do("create", sandbox)
	d.inside("echo served >index.html; setsid python3 -m http.server --bind 127.0.0.1 8000 >/dev/null 2>&1 &")
	eventually(d.t, "the port to show", func() bool { return len(data[[]api.Port](d.job, "ports", sandbox)) == 1 })
	reply, err := http.Get(data[[]api.Port](d.job, "ports", sandbox, "--forward", "8000")[0].URL)
	must(d.t, err)
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	must(d.t, err)
	equal(d.t, "the page", string(page), "served\n")

	config := d.laptop.Path("ssh-config")
	must(d.t, os.WriteFile(config, []byte(d.here().do("ssh-config")+"\nHost *\n  BatchMode yes\n"), 0o644))
	ssh := d.laptop.Command(context.Background(), "ssh", "-F", config, sandbox+"."+remoteName+".paddock", "cat >~/sent")
	ssh.Stdin = strings.NewReader("by ssh")
	output(d.t, ssh)
	equal(d.t, "what SSH has sent", d.inside("cat ~/sent"), "by ssh")
}

func (d developer) reasons() {
	d.refused([]string{"create", "unpulled", "--image", "registry.test/missing:1"}, "cannot download the image", "registry.test/missing:1")

	// Each node offers 16 cores.
	for _, node := range []string{"node1", "node2"} {
		d.admin.apply(barePod("crowd-"+node, 13), "--namespace", d.namespace)
	}
	defer d.kubectl("delete", "pods,persistentvolumeclaims", "--selector", "bare")
	d.kubectl("wait", "--for=condition=Ready", "pods", "--selector", "bare", "--timeout", "10m")
	d.refused([]string{"create", "crowded", "--cpus", "4"}, "No node has room", "Insufficient cpu")
}

// tenTasks has one task of the real Claude Code, which does its work while the laptop's service is down.
func (d developer) tenTasks() {
	// A key travels unencrypted only on the service's own loopback.
	output(d.t, d.inPod(d.pod(kube.PartService).Name, `setsid node -e 'net.createServer((c) =>
		stream.pipeline(c, net.connect(80, "`+modelHost+`"), c, () => {})).listen(8080, "127.0.0.1")' >/dev/null 2>&1 &`))
	key := d.paddock("agent", "key", "claude", "--base-url", "http://127.0.0.1:8080")
	key.Stdin = strings.NewReader(rig.ModelKey)
	output(d.t, key)
	d.outside("echo first >notes && git init -q -b main && git add . && " + commit + " -m First && " +
		"git config user.name Tester && git config user.email tester@example.com")
	d.do("task", sandbox, d.folder, "--cpus", "2", "--approval", "allow-always", "--no-toolchains",
		"-p", "run `touch /tmp/begun; until [ -e /tmp/go ]; do sleep 1; done`")
	pod := d.pod(kube.PartSandbox).Name
	awaitFile := func(path string) {
		eventually(d.t, path, func() bool { return d.inPod(pod, "test -e "+path).Run() == nil })
	}
	awaitFile("/tmp/begun")
	d.do("tell", sandbox, "run `echo coupons >>notes; touch /tmp/ended`")
	d.here().do("quit")
	output(d.t, d.inPod(pod, "touch /tmp/go"))
	awaitFile("/tmp/ended")
	d.do("wait", sandbox, "--timeout", "10m")
	says(d.t, d.do("activity", sandbox), "echo coupons")

	for n := range 9 {
		d.do("task", fmt.Sprint("task", n), d.folder, "--agent", "shell", "--cpus", "2", "--no-toolchains")
		d.do("exec", fmt.Sprint("task", n), "--", "sh", "-c", fmt.Sprint("echo task ", n, " >>notes"))
	}
	perNode := map[string]int{}
	for _, pod := range d.pods(kube.PartSandbox) {
		perNode[pod.Spec.NodeName]++
	}
	equal(d.t, fmt.Sprint("ten pods on both nodes: ", perNode), len(perNode) == 2 && perNode["node1"]+perNode["node2"] == 10, true)
	says(d.t, d.do("diff", "task8"), "+task 8")
	d.measureService("ten sandboxes")

	equal(d.t, "the folder before the landing", d.outside("cat notes"), "first")
	d.do("land", sandbox, "--yes")
	equal(d.t, "the folder after it", d.outside("git show main:notes; git status --short"), "first\ncoupons")
}

func missingRight(t *testing.T, c cluster, namespace string) {
	role := regexp.MustCompile(`\bpods/exec\b`).ReplaceAllString(guideRole(t), "pods/status")
	d := newDeveloper(t, c, namespace, role)
	before := d.everything()
	d.here().refused(d.addRemote(), "pods/exec")
	equal(t, "what is in the namespace", d.everything(), before)
}

// openNetwork has a namespace where no pod may take its interface down, and the cluster enforces no NetworkPolicy.
func openNetwork(t *testing.T, c cluster, namespace string) {
	d := newDeveloper(t, c, namespace, guideRole(t))
	d.admin.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=baseline")
	t.Log(d.here().do(d.addRemote()...))
	d.refused([]string{"create", sandbox}, "NetworkPolicy")
	d.refused([]string{"exec", sandbox, "--", "true"})
	eventually(t, "its pod to go", func() bool { return len(d.pods(kube.PartSandbox)) == 0 })
	d.here().do("remote", "rm", remoteName, "--clean", "--yes")
}
