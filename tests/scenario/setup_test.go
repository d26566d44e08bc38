package scenario

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

func statuses(checks []api.Check) (ids string, byID map[string]api.Check) {
	byID = map[string]api.Check{}
	for _, check := range checks {
		ids, byID[check.ID] = ids+check.ID+" ", check
	}
	return ids, byID
}

func TestDoctor(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		ids, checks := statuses(data[[]api.Check](p, "doctor"))
		equal(t, "ids", ids, "engine disk memory cpu limits image ")
		equal(t, "engine", checks["engine"].Status, api.OK)
		equal(t, "rootless", strings.Contains(checks["engine"].Detail, "rootless"), p.Rootless)
		equal(t, "image", checks["image"].Status, api.OK)
		enforced := p.sandbox(p.create()).Limits.Memory.Held == api.Enforced && checks["limits"].Fix == ""
		equal(t, "caps", checks["limits"].Status == api.OK, enforced)
		equal(t, "probes left", p.podman("ps", "--all", "--quiet", "--filter", "label=paddock.role=throwaway"), "")
	})
}

func TestFirstRunWithNoRegistry(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	small, err := rig.StartSmallRegistry()
	p.check(err)
	t.Cleanup(small.Close)
	p.check(p.AllowRegistry(small.Address))
	saveBootstrap, err := p.CacheBootstrap()
	p.check(err)
	p.Env = append(slices.Clone(p.Env), "PATH="+p.Path("bin")+":"+os.Getenv("PATH")+":/usr/sbin:/sbin")
	p.fails(1, []string{"create", "early"}, "not prepared yet", "paddock setup")
	p.fails(1, []string{"setup", "--image", "127.0.0.1:1/none:1"}, "No registry answers", "--image-file", "--build-image")
	p.check(os.WriteFile(p.Path("user/junk.tar"), []byte("not an archive"), 0o644))
	p.fails(1, []string{"setup", "--image-file", "junk.tar"}, "not a whole image", "podman save")

	rootfs, err := rig.SmallRootFS()
	p.check(errors.Join(err, os.WriteFile(p.Path("user/small.tar.gz"), rootfs, 0o644)))
	p.fails(1, []string{"setup", "--image-file", "small.tar.gz"}, "Node")
	equal(t, "the imported base, which serves a shell", p.sh(p.create(), "ls /bin/rmdir /bin/node 2>/dev/null || true"), "/bin/rmdir")

	small.Set(rig.Cut)
	p.fails(1, []string{"create", "halfway", "--image", small.Image}, "was cut off", "try again")
	equal(t, "what is left of it", p.sandbox("halfway").Name, "")

	job, err := p.client().SetUpImage(context.Background(), api.SetUpImage{Source: api.FromDebian, Agent: "shell"})
	p.check(err)
	for job.State == api.JobRunning { // it may take long, as long as it shows progress
		job = p.await("the build's log", func(s api.State) bool {
			return s.Jobs[0].LogBytes > job.LogBytes || s.Jobs[0].State != api.JobRunning
		}).Jobs[0]
	}
	if job.State != api.JobDone {
		t.Fatalf("%v\n%s", job.Error, job.Log)
	}
	contains(t, p.sh(p.create(), "node --version; sudo id -u"), "v20.", "\n0")
	p.check(saveBootstrap())
}

func TestBrokenDefaultRuntimeFallsBack(t *testing.T) {
	p := newcomer(t)
	// It passes for a runtime until it has to create a container, as crun does on hybrid cgroups.
	p.check(os.WriteFile(p.Path("broken"),
		[]byte("#!/bin/sh\ncase \"$*\" in *create*) echo 'cgroups in hybrid mode not supported' >&2; exit 1;; esac\nexec runc \"$@\"\n"), 0o755))
	p.check(os.WriteFile(p.Path("containers.conf"),
		[]byte("[engine]\nruntime = \"crun\"\n[engine.runtimes]\ncrun = [\""+p.Path("broken")+"\"]\n"), 0o644))
	p.Env = append(slices.Clone(p.Env), "CONTAINERS_CONF="+p.Path("containers.conf"))
	equal(t, "default runtime", p.podman("info", "--format", "{{.Host.OCIRuntime.Path}}"), p.Path("broken"))
	_, checks := statuses(data[[]api.Check](p, "doctor"))
	equal(t, checks["engine"].Detail, checks["engine"].Status, api.OK)
	contains(t, checks["runtime"].Detail, "crun cannot start containers here")
	_, checks = statuses(data[[]api.Check](p, "doctor", "--fix", "--yes", "use-runc"))
	equal(t, "what is said of the runtime", checks["runtime"].Detail, "")
	equal(t, "default runtime", p.podman("info", "--format", "{{.Host.OCIRuntime.Name}}"), "runc")
}
