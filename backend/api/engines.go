package api

// Engine names a container engine: "podman", "docker", or "machine" for a Podman machine on Linux. Each also serves as an endpoint.
// A service in a cluster has "kubernetes" alone.
type Engine string

// Title is the engine's name in a sentence.
func (e Engine) Title() string {
	return map[Engine]string{"podman": "Podman", "docker": "Docker", "machine": "Podman machine", "kubernetes": "Kubernetes"}[e]
}

// Kernel says whose kernel a sandbox runs on.
type Kernel string

// The kernels. A separate one is a virtual machine's, which all of that engine's sandboxes share.
const (
	SharedKernel   Kernel = "shared"
	SeparateKernel Kernel = "separate"
)

// Engines are the container engines of a computer.
type Engines struct {
	Present []Engine `json:"present" enum:"podman,docker,machine,kubernetes" doc:"Those that are installed. A machine needs KVM too."`
	Default Engine   `json:"default" enum:"podman,docker,machine,kubernetes" doc:"The one that an empty endpoint stands for."`
	Chosen  Engine   `json:"chosen,omitempty" enum:"podman,docker,machine" doc:"The default that the person has set."`
}

// ChooseEngine sets the engine of new sandboxes.
type ChooseEngine struct {
	Engine Engine `json:"engine,omitempty" enum:"podman,docker,machine" doc:"Left out: Podman, or Docker if it is the only one."`
}
