package api

import "fmt"

// Cluster is how a Kubernetes cluster runs sandboxes. What it leaves empty is the cluster's default.
type Cluster struct {
	RuntimeClass string            `json:"runtimeClass,omitempty" doc:"Runs each sandbox, such as gvisor or kata."`
	NodeSelector map[string]string `json:"nodeSelector,omitempty" doc:"The labels that a node must have."`
	StorageClass string            `json:"storageClass,omitempty"`
	PullSecret   string            `json:"pullSecret,omitempty" doc:"A secret in the namespace, for registries that need a login."`
	Image        string            `json:"image,omitempty" doc:"The base image, of the service's pod and of sandboxes."`
}

// ClusterScheme begins the address of a cluster.
const ClusterScheme = "k8s://"

// KubeVariables are those that decide how kubectl logs in, and hold no secret. They are all that a KubeEnv may have.
var KubeVariables = []string{"KUBECONFIG", "PATH", "AWS_PROFILE", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE",
	"CLOUDSDK_CONFIG", "CLOUDSDK_ACTIVE_CONFIG_NAME", "AZURE_CONFIG_DIR"}

// ChangeCluster sets a cluster's settings. What it leaves out stays as it is, and an empty value is the default.
type ChangeCluster struct {
	RuntimeClass *string           `json:"runtimeClass,omitempty"`
	NodeSelector map[string]string `json:"nodeSelector,omitzero" required:"false"`
	StorageClass *string           `json:"storageClass,omitempty"`
	PullSecret   *string           `json:"pullSecret,omitempty"`
	Image        *string           `json:"image,omitempty"`
	Disk         int64             `json:"disk,omitempty" doc:"The bytes of the service's volume, which can only grow."`
}

// ClusterPlan is what adding a cluster would do.
type ClusterPlan struct {
	Server   string   `json:"server" doc:"The address of its API."`
	Joins    bool     `json:"joins" doc:"Paddock is in the namespace already."`
	Settings Cluster  `json:"settings"`
	Disk     int64    `json:"disk" doc:"The bytes of the service's volume."`
	Creates  []string `json:"creates" doc:"Each object, and what it is for."`
	Changes  []string `json:"changes" doc:"What changes of that which is there."`
	Notes    []string `json:"notes" doc:"What is worth knowing, and is no obstacle."`
	Problems []Error  `json:"problems" doc:"All that is missing. It cannot be added while there is any."`
}

// Refusal names all of the plan's problems. It is nil if there is none.
func (p ClusterPlan) Refusal() error {
	if len(p.Problems) == 0 {
		return nil
	}
	message := "Paddock cannot run in that namespace yet, and has changed nothing."
	for i, problem := range p.Problems {
		if len(p.Problems) > 1 {
			message += fmt.Sprintf(" (%d)", i+1)
		}
		message += " " + problem.Error()
	}
	return &Error{Code: p.Problems[0].Code, Message: message}
}

// KubeContext is a context of the user's kubeconfig.
type KubeContext struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace" doc:"The one that kubectl uses with it."`
	Current   bool   `json:"current"`
}

// RemoveRemote says what goes with a remote.
type RemoveRemote struct {
	Clean bool `query:"clean" doc:"Of a cluster: delete its sandboxes, and all else that Paddock has made in the namespace."`
	Force bool `query:"force" doc:"Clean also if work would be lost, or the service there cannot be asked."`
}
