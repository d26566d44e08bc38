package engine

import "strings"

// The engines. As an endpoint, each stands for that engine wherever this computer has it.
const (
	Podman = "podman"
	Docker = "docker"
	// Machine is Podman in its virtual machine. On macOS and Windows that is the same as Podman.
	Machine = "machine"
	// Kubernetes is the cluster that the service runs in.
	Kubernetes = "kubernetes"
)

// An endpoint that is an address alone, such as unix:///run/podman/podman.sock, is Podman's.
const (
	// DockerAt comes before Docker's address.
	DockerAt = Docker + "+"
	// DefaultOrDockerAt stands for the default engine, and comes before Docker's address in case that is the one.
	DefaultOrDockerAt = "default+"
	// ContextScheme makes an address of the name of a Docker context.
	ContextScheme = "context://"
)

// IsDefault reports whether an endpoint stands for the default engine, whichever that is.
func IsDefault(endpoint string) bool {
	return endpoint == "" || strings.HasPrefix(endpoint, DefaultOrDockerAt)
}

// Split returns the scheme of an endpoint, which names its driver, and the address that follows, if any.
func Split(endpoint string) (scheme, address string) {
	scheme, address, _ = strings.Cut(endpoint, "+")
	if scheme == "" || strings.ContainsAny(scheme, ":/") {
		return Podman, endpoint
	}
	return scheme, address
}

// Kind says which engine a sandbox's endpoint reaches.
func Kind(endpoint string) string {
	if scheme, _ := Split(endpoint); scheme+"+" != DefaultOrDockerAt {
		return scheme
	}
	return Podman
}

// RequestedEndpoint is the endpoint that a client asks for, given the engine that it names, if any, and its environment.
// CONTAINER_HOST chooses Podman. Docker's variables say only where Docker is, since they are often set for other programs.
func RequestedEndpoint(kind string, getenv func(string) string) string {
	docker := getenv("DOCKER_HOST")
	if name := getenv("DOCKER_CONTEXT"); docker == "" && name != "" {
		docker = ContextScheme + name
	}
	switch podman := getenv("CONTAINER_HOST"); {
	case kind == Machine:
		return kind
	case kind != Docker && podman != "":
		return podman
	case kind == Podman || docker == "":
		return kind
	case kind == Docker:
		return DockerAt + docker
	}
	return DefaultOrDockerAt + docker
}
