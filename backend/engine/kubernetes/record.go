package kubernetes

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"paddock/backend/internal/atomicfile"
	"paddock/backend/link/mirror"
)

// record is a file for each sandbox whose volume may hold more than the service has: from its start until a stop has fetched the rest.
// It is a stored format.
type record struct {
	Name    string          `json:"name"`
	Folders []mirror.Folder `json:"folders"`
	// Pod is the uid of the last pod, once that was ready for a link.
	Pod string `json:"pod,omitempty"`
}

func (e *Engine) recordFolder() string { return filepath.Join(e.dir, "pods") }

func (e *Engine) recordPath(name string) string {
	return filepath.Join(e.recordFolder(), label(name)+".json")
}

func (e *Engine) saveRecord(r record) error {
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return atomicfile.Write(e.recordPath(r.Name), content, 0o600)
}

// loadRecords fails on one that cannot be read: without it, the service's older files would replace the sandbox's.
func (e *Engine) loadRecords() error {
	paths, _ := filepath.Glob(filepath.Join(e.recordFolder(), "*.json")) // the pattern is valid
	for _, path := range paths {
		var r record
		content, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(content, &r)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		e.pods[r.Name] = &attachment{record: r}
	}
	return nil
}
