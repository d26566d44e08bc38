package checkpoint

// Version is a file or a symlink as a checkpoint was the first to hold it.
type Version struct {
	Record
	Entry Entry
}

// Versions lists each state that a path has had in a checkpoint, oldest first.
func (f *Folder) Versions(path string) (versions []Version, err error) {
	var last Entry
	for i, record := range f.records {
		if i%64 == 63 {
			f.trees = nil // thousands of checkpoints would fill the memory with theirs
		}
		entry, err := f.Lookup(record.Tree, path)
		if err != nil {
			return nil, err
		}
		if entry != last && (entry.Kind == File || entry.Kind == Link) {
			versions = append(versions, Version{record, entry})
		}
		last = entry
	}
	return versions, nil
}
