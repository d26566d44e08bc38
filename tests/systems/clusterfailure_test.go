package systems

import (
	"fmt"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

// leaveWork makes the sandbox with files and a history, and returns what checks that all of it is there.
func (d developer) leaveWork() (check func()) {
	d.outside("echo first >notes && echo '{}' >package.json")
	d.do("create", sandbox, d.folder, "--no-toolchains", "--setup", "sudo touch /usr/local/set-up")
	d.inside("mkdir -p node_modules && echo saved | tee notes ~/kept node_modules/kept")
	saved := d.do("checkpoint", sandbox)
	return func() {
		eventually(d.t, "the set-up", func() bool { return d.sandbox().Setup.State == api.SetupDone })
		equal(d.t, "what it installs", d.inside("ls /usr/local/set-up"), "/usr/local/set-up")
		equal(d.t, "the work", d.inside("echo $(cat notes late ~/kept node_modules/kept)"), "later later saved saved")
		says(d.t, d.do("diff", sandbox), "+later", "late")
		d.do("undo", sandbox, "--to", saved, "--yes")
		equal(d.t, "the work after an undo", d.inside("cat notes; [ ! -e late ] || echo late"), "saved")
	}
}

// lastEdit comes just before a failure, and after the last checkpoint.
func (d developer) lastEdit() { d.inside("echo later | tee notes late") }

func (d developer) stop() {
	check := d.leaveWork()
	d.lastEdit()
	d.do("stop", sandbox)
	eventually(d.t, "its pod to go", func() bool { return len(d.pods(kube.PartSandbox)) == 0 })
	equal(d.t, "its state", d.sandbox().State, api.Stopped)
	says(d.t, d.do("diff", sandbox), "+later")
	d.do("start", sandbox)
	check()
}

// losePod checks that the sandbox gets another pod by itself, and tells of the cause in these words.
func (d developer) losePod(check func(), words string, failure func(pod, node string)) {
	lost := d.pod(kube.PartSandbox)
	d.lastEdit()
	began := time.Now()
	failure(lost.Name, lost.Spec.NodeName)
	eventually(d.t, "another pod", func() bool { return d.pod(kube.PartSandbox).UID != lost.UID })
	d.awaitRunning()
	d.t.Logf("It ran again after %.0f s.", time.Since(began).Seconds())
	says(d.t, d.do("ls", "--json"), words)
	check()
}

func (d developer) awaitRunning() {
	d.t.Helper()
	eventually(d.t, "the sandbox to run", func() bool { return d.sandbox().State == api.Running })
}

func (d developer) eviction() {
	d.losePod(d.leaveWork(), "evicted", func(pod, _ string) {
		evict := d.admin.command("create", "--raw", "/api/v1/namespaces/"+d.namespace+"/pods/"+pod+"/eviction", "--filename", "-")
		evict.Stdin = strings.NewReader(fmt.Sprintf(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, pod))
		output(d.t, evict)
	})
}

func (d developer) deletedPod() {
	d.losePod(d.leaveWork(), "deleted", func(pod, _ string) { d.kubectl("delete", "pod", pod, "--wait=false") })
}

// lostNode keeps the sandbox off the service's node. Nobody tells the cluster that the other is gone for good.
func (d developer) lostNode() {
	kept := d.pod(kube.PartService).Spec.NodeName
	d.kubectl("cordon", kept)
	check := d.leaveWork()
	d.kubectl("uncordon", kept)
	d.losePod(check, "node", func(_, node string) { d.loseNode(node) })
}

func (d developer) loseNode(node string) {
	d.admin.power(node, "off")
	d.t.Cleanup(func() {
		d.admin.power(node, "on")
		d.admin.awaitNodes()
	})
}

func (d developer) serviceRestart() {
	check := d.leaveWork()
	d.inside("setsid sleep 9999 >/dev/null 2>&1 &")
	d.lastEdit()
	d.kubectl("delete", "pod", d.pod(kube.PartService).Name)
	d.awaitService()
	equal(d.t, "a process that ran through it", d.inside("pgrep --count --full '^sleep 9999'"), "1")
	check()
}

// awaitService does not begin with ls, which answers from the last known state.
func (d developer) awaitService() {
	d.t.Helper()
	eventually(d.t, "the service to answer", func() bool { return d.paddock("net", "rules", sandbox).Run() == nil })
	d.awaitRunning()
}
