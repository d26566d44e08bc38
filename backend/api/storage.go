package api

// StoredKind says what a Stored is.
type StoredKind string

// The kinds. A leftover is a container or a volume that belongs to no sandbox,
// a workspace is listed once no sandbox shares it, and an engine only while it does not answer.
const (
	StoredSandbox     StoredKind = "sandbox"
	StoredWorkspace   StoredKind = "workspace"
	StoredLeftover    StoredKind = "leftover"
	StoredImage       StoredKind = "image"
	StoredCheckpoints StoredKind = "checkpoints"
	StoredSetup       StoredKind = "set-up"
	StoredLogin       StoredKind = "login"
	StoredEngine      StoredKind = "engine"
)

// Stored is one thing that takes space.
type Stored struct {
	ID     string     `json:"id"`
	Kind   StoredKind `json:"kind" enum:"sandbox,workspace,leftover,image,checkpoints,engine,set-up,login"`
	Name   string     `json:"name" doc:"For checkpoints, a set-up or a login, the folder. For a workspace, PROJECT/SANDBOX."`
	Detail string     `json:"detail"`
	Size   int64      `json:"size" doc:"Bytes. An image leaves out what it shares with a listed image that it builds on."`
	Engine string     `json:"engine,omitempty"`
	Kept   string     `json:"kept,omitempty" doc:"Why it is not removed; empty if it can be."`
}

// Storage is all that this home keeps.
type Storage struct {
	Items    []Stored `json:"items"`
	Problems []Error  `json:"problems" doc:"Why the list may lack something."`
}

// Clean asks for what nothing uses to be removed. Shared folders, and workspaces that hold files, always stay.
type Clean struct {
	All         bool     `json:"all,omitempty" doc:"Also the sandboxes, and the images that are kept for new ones."`
	Checkpoints bool     `json:"checkpoints,omitempty" doc:"Also the checkpoints of folders that no remaining sandbox has."`
	Force       bool     `json:"force,omitempty" doc:"Also sandboxes whose work is not applied."`
	DryRun      bool     `json:"dryRun,omitempty" doc:"Remove nothing, and tell what would go."`
	Listed      []string `json:"listed,omitempty" doc:"The ids agreed to. If given, other sandboxes, saved images and checkpoints stay."`
	Endpoint    string   `json:"endpoint,omitempty" doc:"An engine to look in, besides those that this home has used."`
}

// Cleaned tells what a Clean removed, or would.
type Cleaned struct {
	DryRun   bool     `json:"dryRun"`
	Removed  []Stored `json:"removed"`
	Kept     []Stored `json:"kept"`
	Size     int64    `json:"size" doc:"Of what is removed."`
	Problems []Error  `json:"problems" doc:"What keeps it from being complete."`
}

// RemoveStored names one thing to remove.
type RemoveStored struct {
	ID       string `json:"id"`
	Force    bool   `json:"force,omitempty" doc:"Also a sandbox whose work is not applied."`
	Endpoint string `json:"endpoint,omitempty"`
}

// SaveImage asks for a sandbox's system files to be saved as an image.
type SaveImage struct {
	Name    string `json:"name"`
	Replace bool   `json:"replace,omitempty" doc:"In place of a saved image of that name."`
}

// SavedImage is an image made from a sandbox.
type SavedImage struct {
	Name string `json:"name" doc:"What a new sandbox gives as its image."`
	Ref  string `json:"ref" doc:"Its name in the engine."`
}

// QuitCleaning says what Quit removes.
type QuitCleaning string

// The choices. None removes checkpoints, shared folders, or work that is not applied.
const (
	CleanNothing    QuitCleaning = "nothing"
	CleanSandboxes  QuitCleaning = "sandboxes"
	CleanEverything QuitCleaning = "everything"
)
