package systems

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/store"
	"paddock/tests/rig"
)

// cluster is the Kubernetes that cluster.sh runs: a control plane, node1 and node2.
type cluster struct {
	t *testing.T
	// dir is the script's folder, with the kubeconfigs and the logs.
	dir string
}

// startCluster returns once both nodes take pods.
func startCluster(t *testing.T) cluster {
	t.Helper()
	debian, err := rig.Unpacked("cluster-packages", "containerd", "containernetworking-plugins", "etcd-server")
	must(t, err)
	path := fmt.Sprintf("PATH=%s/bin:%[2]s/usr/bin:%[2]s/usr/lib/cni:/usr/sbin:/usr/bin:/sbin:/bin", kubernetes(t), debian)
	images := clusterImages(t)
	dir, err := os.MkdirTemp("/var/tmp", "pdk-cluster")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	c := cluster{t, dir}
	must(t, os.Symlink(kubernetes(t)+"/bin/kubectl", dir+"/kubectl"))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })

	cmd := exec.Command("./cluster.sh", slices.Concat([]string{dir, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)}, images)...)
	cmd.Env, cmd.Stderr = []string{path}, os.Stderr
	input, err := cmd.StdinPipe()
	must(t, err)
	printed, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		if t.Failed() && *hold {
			t.Logf("To look: %s/kubectl --kubeconfig %[1]s/admin.conf get pods -A. To go on, press Ctrl-C.", dir)
			select {}
		}
		input.Close()
		must(t, cmd.Wait())
	})
	_, err = bufio.NewReader(printed).ReadString('\n')
	must(t, err)

	go rig.Forward(listener, func() (net.Conn, error) {
		return inNetwork(c, func() (net.Conn, error) { return net.Dial("tcp", "10.96.0.1:443") })
	})
	c.offerHosts()
	c.awaitNodes()
	c.provideVolumes()
	return c
}

// kubernetes returns a cached folder with the programs in its bin. Debian has none but kubectl.
func kubernetes(t *testing.T) string {
	t.Helper()
	const packages = "kubernetes-server=1.34 kubernetes-node=1.34 kubernetes-client=1.34"
	return cached(t, "kubernetes", packages, func(path string) *exec.Cmd {
		return exec.Command("micromamba", slices.Concat([]string{"create", "--yes", "--quiet", "--prefix", path, "--channel", "conda-forge"},
			strings.Fields(packages))...)
	})
}

// clusterImages returns what each node has loaded: the fixture as the default base image, and what holds a pod open.
// The fixture trusts what this computer trusts, as the way to the registries may need that.
func clusterImages(t *testing.T) (files []string) {
	t.Helper()
	const authorities = "/etc/ssl/certs/ca-certificates.crt"
	const base = `{"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "PADDOCK_BASE_PACKAGES="], "Cmd": ["node"]}`
	rootfs, err := rig.RootFS()
	must(t, err)
	recipe := output(t, exec.Command("sha256sum", "cluster-image.sh", authorities))
	for _, args := range [][]string{
		{store.DefaultBaseImage, base, authorities, rootfs},
		{"localhost/pause:1", `{"Entrypoint": ["/usr/bin/catatonit", "-P"]}`, "/usr/bin/catatonit"},
	} {
		files = append(files, cached(t, "cluster-image", fmt.Sprint(recipe, args), func(path string) *exec.Cmd {
			return exec.Command("./cluster-image.sh", append([]string{path}, args...)...)
		}))
	}
	return files
}

// command prepares kubectl, as the administrator.
func (c cluster) command(args ...string) *exec.Cmd {
	return exec.Command(c.dir+"/kubectl", append([]string{"--kubeconfig", c.dir + "/admin.conf", "--cache-dir", c.dir + "/cache"}, args...)...)
}

// kubectl returns what a command that must succeed prints.
func (c cluster) kubectl(args ...string) string {
	c.t.Helper()
	return output(c.t, c.command(args...))
}

// apply makes the objects of a manifest.
func (c cluster) apply(manifest string, flags ...string) {
	c.t.Helper()
	cmd := c.command(append([]string{"apply", "--validate=false", "--filename", "-"}, flags...)...)
	cmd.Stdin = strings.NewReader(manifest)
	output(c.t, cmd)
}

// awaitNodes waits until neither node has a taint, which is later than it is ready.
func (c cluster) awaitNodes() {
	c.t.Helper()
	const each = `jsonpath={range .items[*]}{.metadata.name}{.spec.taints} {.status.conditions[?(@.type=="Ready")].status} {end}`
	eventually(c.t, "the nodes, whose logs are in "+c.dir, func() bool {
		said, _ := c.command("get", "nodes", "--output", each).Output() // the API server may not listen yet
		return string(said) == "node1 True node2 True "
	})
}

// power turns a node "off", which kills all that runs on it, or "on" again.
func (c cluster) power(node, state string) {
	c.t.Helper()
	must(c.t, os.WriteFile(filepath.Join(c.dir, node, state), []byte("\n"), 0))
}
