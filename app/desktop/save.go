package desktop

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"paddock/backend/client"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// SaveFile asks where to save a sandbox's file, or its folder as a ZIP archive, and
// saves it there. It returns that place, or "" when the dialog is cancelled.
func (b *Bridge) SaveFile(location, sandbox, inside string, zip bool) (string, error) {
	there := b.service.At(location)
	name, download := suggestedName(inside), there.Download
	if zip {
		name, download = name+".zip", there.DownloadZip
	}
	return b.saveAs("Save from "+sandbox, name, func(to io.Writer) error { return download(b.window(), sandbox, inside, to) })
}

// SaveWorkspace is SaveFile for a workspace on the Storage page.
func (b *Bridge) SaveWorkspace(location, id, name string) (string, error) {
	return b.saveAs("Save a workspace", suggestedName(name)+".zip", func(to io.Writer) error {
		return b.service.At(location).DownloadWorkspace(b.window(), id, to)
	})
}

func (b *Bridge) saveAs(title, name string, write func(io.Writer) error) (string, error) {
	target, err := runtime.SaveFileDialog(b.window(), runtime.SaveDialogOptions{
		Title: title, DefaultDirectory: downloads(), DefaultFilename: name, CanCreateDirectories: true,
	})
	if err != nil || target == "" {
		return "", err
	}
	return target, client.SaveFile(target, 0o666, write)
}

// suggestedName keeps an agent's name for a file from reading as a path, or as another name.
func suggestedName(inside string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`/\:*?"<>|~`, r) {
			return '_'
		}
		return r
	}, path.Base(inside))
	if strings.Trim(name, ". ") == "" {
		return "download"
	}
	return name
}

func downloads() string {
	folder := filepath.Join(userHome(), "Downloads")
	if info, err := os.Lstat(folder); err == nil && info.IsDir() {
		return folder
	}
	return userHome()
}
