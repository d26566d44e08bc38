package api

// History sums up a sandbox's checkpoints and changes.
type History struct {
	Revision int64 `json:"revision" doc:"Grows when there is a new checkpoint, an undo or an apply."`
}
