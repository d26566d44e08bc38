package docker

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// generate describes a container. declared are the paths that its image wants volumes for.
func generate(spec engine.Spec, declared []string, f *facts) (*container.Config, *container.HostConfig) {
	config := &container.Config{
		Image: spec.Image, Hostname: spec.Hostname, Labels: spec.Labels,
		Entrypoint: []string{link.GuestPath}, Cmd: []string{"serve"}, WorkingDir: "/", User: "0:0",
		StopTimeout: new(2), Healthcheck: &container.HealthConfig{Test: []string{"NONE"}},
		OpenStdin: true, StdinOnce: true,
	}
	host := &container.HostConfig{
		Init: new(false), NetworkMode: "none", IpcMode: container.IPCModePrivate, LogConfig: container.LogConfig{Type: "none"},
		Sysctls: map[string]string{"net.ipv4.ip_unprivileged_port_start": "0"},
		CapDrop: []string{"ALL"}, CapAdd: engine.CapabilitiesOf(spec), Resources: resources(spec.Caps, f), ShmSize: spec.SharedMemory,
		// The daemon's default may forbid new privileges, which sudo needs.
		SecurityOpt: []string{"no-new-privileges=false"},
	}
	if f.CgroupVersion == "2" {
		host.CgroupnsMode = container.CgroupnsModePrivate // or the guest would read another cgroup's caps
	}
	if spec.Nested {
		// AppArmor's default forbids mounting.
		host.SecurityOpt = append(host.SecurityOpt, "seccomp="+engine.NestedFilter(), "apparmor=unconfined")
	}
	if f.has("selinux") {
		// The alternative is to relabel the person's own folders.
		host.SecurityOpt = append(host.SecurityOpt, "label=disable")
	}
	for _, m := range spec.Mounts {
		// Not recursive: read-only would not reach mounts below the source.
		host.Mounts = append(host.Mounts, mount.Mount{
			Type: mount.TypeBind, Source: m.Source, Target: m.Target, ReadOnly: m.ReadOnly, BindOptions: &mount.BindOptions{NonRecursive: true},
		})
	}
	for _, shared := range spec.Volumes {
		host.Mounts = append(host.Mounts, mount.Mount{
			Type: mount.TypeVolume, Source: shared.Name, Target: shared.Target, VolumeOptions: &mount.VolumeOptions{Labels: shared.Labels},
		})
	}
	if spec.Keep {
		host.Mounts = withVolumes(host.Mounts, spec, declared)
	} else if spec.HomeOf != "" {
		host.Mounts = withVolumes(host.Mounts, engine.Spec{Name: spec.HomeOf, Labels: spec.Labels}, declared)
	}
	return config, host
}

// withVolumes adds the home. Docker cannot ignore an image's volumes, and a
// commit leaves them out, so they get names too, and pass to the next container.
func withVolumes(mounts []mount.Mount, spec engine.Spec, declared []string) []mount.Mount {
	add := func(name, target string) {
		if !slices.ContainsFunc(mounts, func(m mount.Mount) bool { return m.Target == target }) {
			mounts = append(mounts, mount.Mount{
				Type: mount.TypeVolume, Source: name, Target: target, VolumeOptions: &mount.VolumeOptions{Labels: spec.Labels},
			})
		}
	}
	add(spec.Name, link.HomeDir)
	for _, target := range declared {
		target = path.Join("/", target)
		add(fmt.Sprintf("%s-%.4x", spec.Name, sha256.Sum256([]byte(target))), target)
	}
	return mounts
}

// resources asks only for caps that the engine has.
func resources(caps link.Caps, f *facts) (limits container.Resources) {
	if !f.hasCgroups() {
		return limits
	}
	if caps.CPUs > 0 && f.CPUCfsQuota {
		limits.CPUQuota, limits.CPUPeriod = engine.CPUQuota(caps.CPUs), engine.CPUPeriod
	}
	if caps.Memory > 0 && f.MemoryLimit {
		limits.Memory, limits.MemorySwap = caps.Memory, -1
		if f.SwapLimit {
			limits.MemorySwap = caps.Memory // memory and swap together
		}
	}
	if caps.Pids > 0 && f.PidsLimit {
		limits.PidsLimit = new(caps.Pids)
	}
	return limits
}
