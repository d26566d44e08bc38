package systems

import (
	"fmt"
	"io"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/store"
)

// barePod is a pod of the base image with a volume, and nothing of Paddock's.
func barePod(name string, cores int) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": %[1]q, "labels": {"bare": ""}},
		"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}
	{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": %[1]q, "labels": {"bare": ""}}, "spec": {"terminationGracePeriodSeconds": 0,
		"volumes": [{"name": "work", "persistentVolumeClaim": {"claimName": %[1]q}}],
		"containers": [{"name": "main", "image": %[2]q, "command": ["sleep", "infinity"], "resources": {"limits": {"cpu": %[3]d}},
			"volumeMounts": [{"name": "work", "mountPath": "/work"}]}]}}`, name, store.DefaultBaseImage, cores)
}

// speed only logs, as the times depend on what else the computer does.
func (d developer) speed() {
	defer d.kubectl("delete", "pods,persistentvolumeclaims", "--selector", "bare")
	d.compare("Create to first output, against a bare pod's", 5, func(n int) {
		d.do("create", fmt.Sprint("timed", n), "--cpus", "1")
		d.do("exec", fmt.Sprint("timed", n), "--", "echo", "first")
	}, func(n int) {
		name := fmt.Sprint("bare", n)
		d.admin.apply(barePod(name, 1), "--namespace", d.namespace)
		d.kubectl("wait", "--for=condition=Ready", "pod", name, "--timeout", "10m")
		d.kubectl("exec", name, "--", "echo", "first")
	})
	d.do("rm", "--force", "timed1", "timed2", "timed3", "timed4")
	d.compare("A command, against kubectl exec", 31,
		func(int) { output(d.t, d.paddock("exec", "timed0", "--", "true")) }, func(int) { d.kubectl("exec", "bare0", "--", "true") })
	service := client.New(d.laptop.Home(), "api").At(remoteName)
	d.compare("A command by the API, against kubectl exec", 31, func(int) {
		process, err := service.Exec(d.t.Context(), "timed0", api.Command{Argv: []string{"true"}})
		must(d.t, err)
		defer process.Close()
		status, err := process.Wait(io.Discard, io.Discard)
		must(d.t, err)
		equal(d.t, "its status", status, 0)
	}, func(int) { d.kubectl("exec", "bare0", "--", "true") })
	d.measureService("one sandbox")
}

// crowd shows what one service carries.
func (d developer) crowd() {
	const count = 50
	each := func(atOnce int, script string) time.Duration {
		began := time.Now()
		d.outside(fmt.Sprintf("seq %d | xargs -P %d -I N %s --remote %s %s", count, atOnce, d.laptop.Path("bin/paddock"), remoteName, script))
		return time.Since(began).Round(10 * time.Millisecond)
	}
	d.t.Logf("MEASURED %d sandboxes were made in %v, five at a time.", count, each(5, "create crowdN --cpus 0.5 --memory 512m"))
	d.t.Logf("MEASURED An edit in each of them at once took %v.", each(count, "exec crowdN -- touch edited"))
	d.measureService(fmt.Sprint(count, " sandboxes"))
	each(10, "rm --force crowdN")
}

// compare runs the two in turn, and logs their medians.
func (d developer) compare(what string, rounds int, paddock, bare func(round int)) {
	var times [2][]time.Duration
	for round := range rounds {
		for i, run := range []func(int){paddock, bare} {
			began := time.Now()
			run(round)
			times[i] = append(times[i], time.Since(began).Round(100*time.Microsecond))
		}
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	ours, theirs := times[0][rounds/2], times[1][rounds/2]
	d.t.Logf("MEASURED %s: %v and %v, or %.2f times.", what, ours, theirs, float64(ours)/float64(theirs))
}

// measureService logs what the processes in the service's pod take in half an idle minute. A tick is a hundredth of a second.
func (d developer) measureService(with string) {
	const script = `ticks() { cat /proc/[0-9]*/stat | awk '{ sum += $14 + $15 } END { print sum }'; }
		sleep 10; before=$(ticks); sleep 30
		cat /proc/[0-9]*/status | awk -v ticks=$(($(ticks) - before)) '/^Name/ { ours = /paddock/ }
			ours && /^VmRSS/ { all += $2 } ours && /^RssAnon/ { own += $2 }
			END { printf "%d MB resident, %d MB of it not files, and %.2f%% of a core", all / 1024, own / 1024, ticks / 30 }'`
	d.t.Logf("MEASURED The idle service with %s: %s.", with, output(d.t, d.inPod(d.pod(kube.PartService).Name, script)))
}
