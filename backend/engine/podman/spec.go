package podman

import (
	"slices"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/specgen"
	"github.com/opencontainers/runtime-spec/specs-go"

	"paddock/backend/engine"
	"paddock/backend/link"
)

func generate(spec engine.Spec, host *define.HostInfo) *specgen.SpecGenerator {
	s := specgen.NewSpecGenerator(spec.Image, false)
	s.Name, s.Hostname, s.Labels = spec.Name, spec.Hostname, spec.Labels
	s.Entrypoint, s.Command, s.WorkDir, s.User = []string{link.GuestPath}, []string{"serve"}, "/", "0:0"
	s.Init, s.StopTimeout = new(false), new(uint(2))
	// Its standard input and output carry a link, which belongs in no log.
	s.Stdin, s.LogConfiguration = new(true), &specgen.LogConfig{Driver: define.NoLogging}
	s.Systemd, s.ImageVolumeMode = "false", "ignore"
	s.EnvHost, s.HTTPProxy, s.Passwd = new(false), new(false), new(false)
	s.NetNS = specgen.Namespace{NSMode: specgen.NoNetwork}
	s.Sysctl = map[string]string{"net.ipv4.ip_unprivileged_port_start": "0"}
	// Without this the computer's own /etc/hosts is copied in.
	s.UseImageHosts = new(true)
	s.CapDrop, s.CapAdd = []string{"ALL"}, engine.CapabilitiesOf(spec)
	if spec.Nested {
		s.SeccompProfilePath, s.ApparmorProfile = spec.FilterFile, "unconfined" // AppArmor's default forbids mounting
	}
	if spec.SharedMemory > 0 {
		s.ShmSize = &spec.SharedMemory
	}
	s.Rlimits = rlimits()
	s.ResourceLimits = resources(spec.Caps, host)
	if host.Security.Rootless {
		s.UserNS = specgen.Namespace{NSMode: specgen.KeepID}
	}
	if host.Security.SELinuxEnabled {
		// The alternative is to relabel the person's own folders.
		s.SelinuxOpts = []string{"disable"}
	}
	// Structured mounts, since bind strings break on ":" and ",".
	for _, mount := range spec.Mounts {
		// Not recursive: "ro" would not reach mounts below the source.
		options := []string{"bind", "nodev", "nosuid", "rw"}
		if mount.ReadOnly {
			options[3] = "ro"
		}
		s.Mounts = append(s.Mounts, specs.Mount{Type: "bind", Source: mount.Source, Destination: mount.Target, Options: options})
	}
	if spec.Keep {
		s.Volumes = []*specgen.NamedVolume{{Name: spec.Name, Dest: link.HomeDir}}
	} else if spec.HomeOf != "" {
		s.Volumes = []*specgen.NamedVolume{{Name: spec.HomeOf, Dest: link.HomeDir}}
	}
	for _, volume := range spec.Volumes {
		s.Volumes = append(s.Volumes, &specgen.NamedVolume{Name: volume.Name, Dest: volume.Target})
	}
	return s
}

// hasCgroups is false where containers get no cgroup, and so no caps and no freezer.
func hasCgroups(host *define.HostInfo) bool {
	return !host.Security.Rootless || host.CgroupsVersion != "v1"
}

// resources asks only for caps whose controller the engine has, as any other aborts the start.
func resources(caps link.Caps, host *define.HostInfo) *specs.LinuxResources {
	if !hasCgroups(host) {
		return nil
	}
	limits := &specs.LinuxResources{}
	if caps.CPUs > 0 && slices.Contains(host.CgroupControllers, "cpu") {
		limits.CPU = &specs.LinuxCPU{Quota: new(engine.CPUQuota(caps.CPUs)), Period: new(uint64(engine.CPUPeriod))}
	}
	if caps.Memory > 0 && slices.Contains(host.CgroupControllers, "memory") {
		limits.Memory = &specs.LinuxMemory{Limit: new(caps.Memory), Swap: new(caps.Memory)} // memory and swap together
	}
	if caps.Pids > 0 && slices.Contains(host.CgroupControllers, "pids") {
		limits.Pids = &specs.LinuxPids{Limit: caps.Pids}
	}
	return limits
}
