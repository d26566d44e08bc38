package api

// DiskKind says where in a sandbox space is taken.
type DiskKind string

// The kinds. A private folder is part of the home.
const (
	DiskRoot    DiskKind = "root"
	DiskHome    DiskKind = "home"
	DiskCopy    DiskKind = "copy"
	DiskShared  DiskKind = "shared"
	DiskDeleted DiskKind = "deleted"
	// DiskCarried is what it wrote outside its home in an earlier container.
	DiskCarried DiskKind = "carried"
)

// DiskItem is a part of what a sandbox takes on disk.
type DiskItem struct {
	Kind      DiskKind `json:"kind" enum:"root,home,copy,shared,deleted,carried" doc:"deleted: still open. carried: from an old container."`
	Path      string   `json:"path,omitempty" doc:"As it is inside. Empty where only a total is known."`
	Bytes     int64    `json:"bytes"`
	Deletable bool     `json:"deletable" doc:"Whether Paddock can delete it, also while the sandbox is paused."`
}

// DiskReport is what a sandbox takes on disk, measured just now.
type DiskReport struct {
	Used    int64      `json:"used"`
	Cap     int64      `json:"cap" doc:"0 when there is none."`
	Free    int64      `json:"free" doc:"What is left on the fullest disk that it writes to."`
	Paused  bool       `json:"paused"`
	Largest []DiskItem `json:"largest"`
}

// FreeDisk deletes the files that a sandbox has written at and below some paths.
type FreeDisk struct {
	Paths []string `json:"paths" minItems:"1" maxItems:"100"`
}
