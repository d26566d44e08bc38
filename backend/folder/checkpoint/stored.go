package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// StoredFolder describes what is stored of one folder.
type StoredFolder struct {
	Path string
	// Dir is where it is stored.
	Dir         string
	Checkpoints int
}

// StoredFolders lists the folders that have a place in the store. It waits for no lock.
func (s *Store) StoredFolders() (folders []StoredFolder, err error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		var stored settings
		dir := filepath.Join(s.dir, entry.Name())
		data, _ := os.ReadFile(filepath.Join(dir, "folder.json")) // the flags beside the folders have none
		if json.Unmarshal(data, &stored) != nil || s.folder(stored.Path).dir != dir {
			continue
		}
		log, _ := os.ReadFile(filepath.Join(dir, "log")) // there is none before the first checkpoint
		folders = append(folders, StoredFolder{Path: stored.Path, Dir: dir, Checkpoints: bytes.Count(log, []byte("\n"))})
	}
	return folders, err
}
