package link

import "paddock/backend/api"

// OpFiles serves the person's own work with files. By the request's action:
//
//	list    → api.FileListing
//	mkdir   → nothing
//	read    → the number of bytes, then those as output frames
//	write   → nothing when it is ready, then the bytes as input frames → nothing
const OpFiles Op = "files"

// FileAction is what a FileRequest is for.
type FileAction string

// The actions.
const (
	ListFiles  FileAction = "list"
	MakeFolder FileAction = "mkdir"
	ReadFile   FileAction = "read"
	WriteFile  FileAction = "write"
)

// FileRequest starts an OpFiles stream. For a read, a Size above 0 asks for no more than that.
type FileRequest struct {
	api.FileUpload
	Action FileAction `json:"action"`
	Hide   []string   `json:"hide,omitempty"`
}
