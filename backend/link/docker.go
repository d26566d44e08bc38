package link

// Names for the Docker inside a sandbox.
const (
	// DockerCommand is the guest's first argument for all that concerns it.
	DockerCommand = "containers"
	// DockerLog holds, inside, what it has said since the sandbox started.
	DockerLog = "/var/log/paddock/docker.log"
	// DockerHostName is Docker's own name for where the docker command runs.
	DockerHostName = "host.docker.internal"
)
