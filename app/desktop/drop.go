package desktop

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/backend/api"
	"paddock/backend/client"
)

const (
	maxDropped = 10_000
	unreadable = "It cannot be read."
)

// No page learns where a dropped folder is, and WebKitGTK gives a page no dropped files at all.
var dropOptions = &options.DragAndDrop{EnableFileDrop: true}

// drops holds what the person has dropped or picked. The page can upload that, and no other file of the computer.
type drops struct {
	mu      sync.Mutex // guards all below
	last    []string
	sources []string // a DroppedFile's ID is its index
	cancels map[string]context.CancelFunc
}

// DroppedFile is a file to upload, or a folder to make.
type DroppedFile struct {
	ID       string `json:"id"` // empty for a folder
	Relative string `json:"relative"`
	Size     int64  `json:"size"`
	Skipped  string `json:"skipped,omitempty"` // why it cannot be uploaded
}

func (d *drops) listen(ctx context.Context) {
	d.cancels = map[string]context.CancelFunc{}
	runtime.OnFileDrop(ctx, func(x, y int, paths []string) {
		d.mu.Lock()
		d.last = paths
		d.mu.Unlock()
		runtime.EventsEmit(ctx, "dropped", x, y)
	})
}

// OfferDropped offers a sandbox for the folders in the last drop, and reports whether it had any.
func (b *Bridge) OfferDropped() bool {
	var folders []string
	b.drops.mu.Lock()
	for _, path := range b.drops.last {
		if isFolder(path) {
			folders = append(folders, filepath.Clean(path))
		}
	}
	b.drops.mu.Unlock()
	if len(folders) > 0 {
		b.frame.raise() // the keyboard is still with the file manager
		b.frame.follow(launch{folders: folders})
	}
	return len(folders) > 0
}

// Dropped lists the last drop, each folder before its entries.
func (b *Bridge) Dropped() ([]DroppedFile, error) {
	b.drops.mu.Lock()
	last := b.drops.last
	b.drops.mu.Unlock()
	return b.drops.list(last)
}

// PickUpload shows the system's folder picker, and lists the choice as if it had been dropped. WebKitGTK gives a page no such picker.
func (b *Bridge) PickUpload() ([]DroppedFile, error) {
	folder, err := runtime.OpenDirectoryDialog(b.window(), runtime.OpenDialogOptions{Title: "Upload a folder", DefaultDirectory: userHome()})
	if err != nil {
		return nil, err
	}
	return b.drops.list([]string{folder})
}

func (d *drops) list(paths []string) ([]DroppedFile, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	found := []DroppedFile{}
	for _, top := range paths {
		if top == "" {
			continue // a dropped address, or a cancelled picker
		}
		resolved, err := filepath.EvalSymlinks(top)
		if err != nil {
			found = append(found, DroppedFile{Relative: filepath.Base(top), Skipped: unreadable})
			continue
		}
		err = filepath.Walk(resolved, func(source string, info fs.FileInfo, err error) error {
			if len(found) >= maxDropped {
				return api.Errorf(api.CodeTooLarge, "One upload can hold %d files at most.", maxDropped).
					Then("Share the folder, or use `paddock files put`.")
			}
			relative := filepath.Base(top) + filepath.ToSlash(source[len(resolved):])
			switch {
			case err != nil:
				found = append(found, DroppedFile{Relative: relative, Skipped: unreadable})
			case info.IsDir():
				found = append(found, DroppedFile{Relative: relative})
			case client.CanUpload(fs.FileInfoToDirEntry(info)):
				found = append(found, DroppedFile{ID: strconv.Itoa(len(d.sources)), Relative: relative, Size: info.Size()})
				d.sources = append(d.sources, source)
			default:
				found = append(found, DroppedFile{Relative: relative, Skipped: "It is a link, or no ordinary file."})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Uploaded carries a failure as a value, since an error would reach the page as a string without its code.
type Uploaded struct {
	Problem *api.Error `json:"problem,omitempty"`
}

// UploadDropped sends a dropped file into a sandbox.
func (b *Bridge) UploadDropped(id, location, sandbox, path string, replace bool) Uploaded {
	ctx, cancel := context.WithCancel(b.window())
	defer b.CancelUpload(id)
	d, source := &b.drops, ""
	d.mu.Lock()
	if index, err := strconv.Atoi(id); err == nil && index >= 0 && index < len(d.sources) {
		source = d.sources[index]
	}
	d.cancels[id] = cancel
	d.mu.Unlock()
	file, err := os.Open(source)
	var info fs.FileInfo
	if err == nil {
		defer file.Close()
		info, err = file.Stat()
	}
	if err != nil {
		return Uploaded{api.Errorf(api.CodeInvalid, "A dropped file cannot be read (%v).", err).Then("Check the file, and drop it again.")}
	}
	upload := api.FileUpload{Path: path, Size: info.Size(), Replace: replace, Executable: info.Mode()&0o100 != 0}
	if err := b.service.At(location).Upload(ctx, sandbox, upload, file); err != nil {
		return Uploaded{api.AsError(err)}
	}
	return Uploaded{}
}

// CancelUpload ends an UploadDropped.
func (b *Bridge) CancelUpload(id string) {
	b.drops.mu.Lock()
	defer b.drops.mu.Unlock()
	if cancel := b.drops.cancels[id]; cancel != nil {
		cancel()
		delete(b.drops.cancels, id)
	}
}
