package api

// MoveFolder gives a shared folder that was moved its new path.
type MoveFolder struct {
	From      string `json:"from" doc:"The path that is shared, or a folder above it. All shared folders in it move along."`
	To        string `json:"to" doc:"Where that is now."`
	Confirmed bool   `json:"confirmed,omitempty" doc:"Without it, a running sandbox refuses with the code unconfirmed and a warning."`
	OnServer  bool   `json:"onServer,omitempty" doc:"In a request to a remote: the paths are the server's own."`
	Sent      bool   `json:"sent,omitempty" doc:"Set by Paddock, on a remote: the paths are those of the device that sent the folder."`
}

// MovedFolder is a shared folder that has left its path. Its JSON is a stored format: only add to it.
type MovedFolder struct {
	Path string `json:"path"`
	To   string `json:"to,omitempty" doc:"Where it went, if that is known."`
}
