package api

// FileVersion is one state of a file. An undo to its checkpoint, of that path alone, brings it back.
type FileVersion struct {
	Folder     string     `json:"folder"`
	Checkpoint Checkpoint `json:"checkpoint" doc:"The first that holds it."`
	Size       int64      `json:"size"`
	BySandbox  bool       `json:"bySandbox" doc:"It was written while a sandbox was at work."`
}

// FoldCheckpoints keeps only the newest of each run of the person's saves, and of each run within one command. Both lists are newest first.
func FoldCheckpoints(list []Checkpoint) []Checkpoint {
	folded := []Checkpoint{}
	for _, next := range list {
		if len(folded) == 0 || !folded[len(folded)-1].continues(next) {
			folded = append(folded, next)
			continue
		}
		last := &folded[len(folded)-1]
		last.Folded, last.Changed = last.Folded+1, last.Changed+next.Changed
	}
	return folded
}

func (c Checkpoint) continues(older Checkpoint) bool {
	return c.Kind == older.Kind && !c.Pinned && !older.Pinned && c.Sandbox == older.Sandbox && c.Turn == older.Turn &&
		(c.Kind == BeforeStep || c.Kind == AfterStep && c.Label == older.Label)
}
