package watch

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

// inodeOf is 0, since Windows tells a file's number only once it is opened.
func inodeOf(fs.FileInfo) uint64 { return 0 }

// directoryChanges reads ReadDirectoryChangesW for the whole tree. Its events come late, so it is never complete.
type directoryChanges struct {
	silent
	watcher    *watcher
	folder     windows.Handle
	overlapped windows.Overlapped
	buffer     []byte
	stopped    bool
}

func openSource(w *watcher) source {
	name, err := windows.UTF16PtrFromString(w.folder)
	if err != nil {
		return nil
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const flags = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OVERLAPPED
	folder, err := windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, share, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return nil
	}
	d := &directoryChanges{watcher: w, folder: folder, buffer: make([]byte, 64<<10)} // the most that a network disk takes
	if d.overlapped.HEvent, err = windows.CreateEvent(nil, 1, 0, nil); err != nil || d.ask() != nil {
		d.free()
		return nil
	}
	w.startPolling()
	go d.run()
	return d
}

func (d *directoryChanges) ask() error {
	const events = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME | windows.FILE_NOTIFY_CHANGE_ATTRIBUTES |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE | windows.FILE_NOTIFY_CHANGE_SECURITY
	return windows.ReadDirectoryChanges(d.folder, &d.buffer[0], uint32(len(d.buffer)), true, events, nil, &d.overlapped, 0)
}

func (d *directoryChanges) run() {
	defer d.free()
	for {
		var size uint32
		changed := []string{"."} // an error or an empty answer means that events were dropped
		err := windows.GetOverlappedResult(d.folder, &d.overlapped, &size, true)
		if err == nil && size > 0 {
			changed = d.parse(d.buffer[:size])
		}
		if !d.deliver(changed, err == nil || errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR)) {
			return
		}
	}
}

// deliver reports the paths and asks for more. It returns whether more will come.
func (d *directoryChanges) deliver(changed []string, working bool) bool {
	w := d.watcher
	w.mu.Lock()
	defer w.mu.Unlock()
	if d.stopped {
		return false
	}
	for _, relative := range changed {
		w.report(relative)
	}
	if !working || d.ask() != nil {
		w.giveUpEvents()
		return false
	}
	return true
}

// parse reads FILE_NOTIFY_INFORMATION records.
func (d *directoryChanges) parse(records []byte) (changed []string) {
	for {
		next, action := binary.LittleEndian.Uint32(records), binary.LittleEndian.Uint32(records[4:])
		name := make([]uint16, binary.LittleEndian.Uint32(records[8:])/2)
		for i := range name {
			name[i] = binary.LittleEndian.Uint16(records[12+2*i:])
		}
		relative := filepath.ToSlash(string(utf16.Decode(name)))
		// A folder is "modified" with each of its entries, which speak for themselves.
		if action != windows.FILE_ACTION_MODIFIED || !d.isFolder(relative) {
			for isShortName(relative) {
				relative = path.Dir(relative)
			}
			changed = append(changed, relative)
		}
		if next == 0 {
			return changed
		}
		records = records[next:]
	}
}

// isShortName reports whether a part of the path may be an 8.3 alias, such as PROGRA~1.
func isShortName(relative string) bool {
	for _, after := range strings.Split(relative, "~")[1:] {
		if after != "" && after[0] >= '0' && after[0] <= '9' {
			return true
		}
	}
	return false
}

func (d *directoryChanges) isFolder(relative string) bool {
	info, err := os.Lstat(filepath.Join(d.watcher.folder, relative))
	return err == nil && info.IsDir()
}

func (d *directoryChanges) close() {
	d.stopped = true
	_ = windows.CancelIoEx(d.folder, &d.overlapped) // fails if the answer has come already
}

func (d *directoryChanges) free() {
	_ = windows.CloseHandle(d.folder)
	_ = windows.CloseHandle(d.overlapped.HEvent)
}
