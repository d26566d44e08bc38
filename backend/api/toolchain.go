package api

// Toolchain is a language's tools, or a package manager, that a project's files call for.
type Toolchain struct {
	Name    string `json:"name" doc:"Such as node, pnpm, python, go, rust or java."`
	Title   string `json:"title" doc:"Its name for people."`
	File    string `json:"file" doc:"The file that pins it, or else that calls for it."`
	Pin     string `json:"pin,omitempty" doc:"The version that the file asks for. Empty takes any."`
	Version string `json:"version,omitempty" doc:"The version that a sandbox has."`
	Problem string `json:"problem,omitempty" doc:"Why what the file asks for is not installed, and the next step."`
}

// Devcontainer is what a devcontainer.json would bring to a sandbox.
type Devcontainer struct {
	DevcontainerChoice
	Image      string            `json:"image,omitempty" doc:"The image that it names, or that its Dockerfile starts from."`
	Dockerfile string            `json:"dockerfile,omitempty" doc:"The path in the folder of the one that is built."`
	Steps      []string          `json:"steps,omitempty" doc:"That Dockerfile's instructions."`
	Command    string            `json:"command,omitempty" doc:"Its create commands, as one set-up command."`
	Env        map[string]string `json:"env,omitempty"`
	Unused     []string          `json:"unused,omitempty" doc:"The fields that Paddock does not use."`
}

// DevcontainerChoice names a devcontainer as the person saw it.
type DevcontainerChoice struct {
	File   string `json:"file" doc:"The path of the devcontainer.json in the first folder."`
	Digest string `json:"digest" doc:"Of all that was shown. One that has changed since is refused."`
}
