package api

// Cluster is how a Kubernetes cluster runs sandboxes. What it leaves empty is the cluster's default.
type Cluster struct {
	RuntimeClass string            `json:"runtimeClass,omitempty" doc:"Runs each sandbox, such as gvisor or kata."`
	NodeSelector map[string]string `json:"nodeSelector,omitempty" doc:"The labels that a node must have."`
	StorageClass string            `json:"storageClass,omitempty"`
	PullSecret   string            `json:"pullSecret,omitempty" doc:"A secret in the namespace, for registries that need a login."`
	Image        string            `json:"image,omitempty" doc:"The base image, of the service's pod and of sandboxes."`
}
