package patharg

// Shared reads the path of a folder that a sandbox has already, and that need not exist any more.
func Shared(arg string, onServer bool) (string, error) {
	folder, err := Folder(arg)
	if onServer {
		folder = CutMode(arg)
	}
	return folder.Path, err
}
