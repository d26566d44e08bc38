package share

import (
	"path"
	"runtime"
	"strings"
	"unicode/utf8"

	"paddock/backend/api"
	"paddock/backend/text/lazyregexp"
	"paddock/backend/text/visible"
)

var sentID = lazyregexp.New(`^[A-Za-z0-9]{16,64}$`)

// SystemOf is the operating system that a shared folder's path is one of. A server also has paths of its devices.
func SystemOf(path string) string {
	if Inside("windows", path) != path && !strings.Contains(path, "/") {
		return "windows"
	}
	return runtime.GOOS
}

// admit checks a folder that a device has sent, without a look at this computer's disk, where its path names nothing.
// It is always kept as a copy, so that nothing takes it for a folder of this computer's.
func admit(folder api.Folder) (api.Folder, error) {
	inside := Inside(SystemOf(folder.Path), folder.Path)
	switch {
	case !sentID.MatchString(folder.Sent) || len(folder.From) > 255:
		return folder, api.Errorf(api.CodeInvalid, "%.200q was not sent by Paddock.", folder.Path).Then("Leave out sent and from.")
	case len(inside) > maxPath || !path.IsAbs(inside) || path.Clean(inside) != inside ||
		strings.Contains(inside, "\x00") || !utf8.ValidString(inside):
		return folder, api.Errorf(api.CodeInvalid, "%.200q is not a full path.", folder.Path).
			Then("Write the folder's path from its start. On Windows that is a drive letter or a server.")
	}
	if why := objectionInside(inside); why != "" {
		return folder, errObjection(folder.Path, why)
	}
	return api.Folder{
		Path: folder.Path, Mode: api.Copy, Sent: folder.Sent, From: visible.Text(folder.From), ReadOnly: folder.Shown().Mode == api.ReadOnly,
	}, nil
}
