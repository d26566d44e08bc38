package patharg

import (
	"path"
	"path/filepath"
	"strings"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/folder/share"
)

// ToShare reads the arguments that name folders to share. On a remote, one of this computer's cannot be live.
// Here, one with no mode is live unless only a copy can keep its keys out.
func ToShare(c *session.Session, args []string) (folders []api.Folder, err error) {
	switch {
	case c.OnServer && !c.IsRemote():
		return nil, exit.Usagef("--on-server needs --remote")
	case c.OnServer:
		for _, arg := range args {
			folder := CutMode(arg)
			if folder.OnServer = true; !strings.HasPrefix(folder.Path, "/") {
				return nil, exit.Usagef("%q is not a full path on the server", folder.Path)
			}
			folder.Path = path.Clean(folder.Path)
			folders = append(folders, folder)
		}
		return folders, nil
	}
	folders, err = Folders(args)
	for i, folder := range folders {
		if c.IsRemote() && folder.Mode == api.Live {
			folders[i].Mode = api.Copy
		}
		folders[i].OrCopy = !c.IsRemote() && CutMode(args[i]).Path == args[i]
	}
	return folders, err
}

// Folders reads the arguments that name folders to share, and finds their real paths.
func Folders(args []string) ([]api.Folder, error) {
	var folders []api.Folder
	for _, arg := range args {
		folder, err := Folder(arg)
		if err == nil {
			folder.Path, err = share.Locate(folder.Path)
		}
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// CutMode reads FOLDER[:rw|:ro|:copy]. Any other colon belongs to the name.
func CutMode(arg string) api.Folder {
	for _, mode := range []api.ShareMode{api.Live, api.ReadOnly, api.Copy} {
		if path, found := strings.CutSuffix(arg, ":"+string(mode)); found {
			return api.Folder{Path: path, Mode: mode}
		}
	}
	return api.Folder{Path: arg, Mode: api.Live}
}

// Folder takes the folder for one of this computer's.
func Folder(arg string) (folder api.Folder, err error) {
	if folder = CutMode(arg); folder.Path == "" {
		return folder, exit.Usagef("a folder's name is empty; write . for the current one")
	}
	folder.Path, err = filepath.Abs(share.Expand(folder.Path))
	return folder, err
}
