// Package filetype tells what a name in a person's folder is. Go calls the files and folders that OneDrive and its like keep
// irregular, since Windows has them as reparse points, though they are read and written as any others are.
package filetype

import (
	"io/fs"
	"reflect"
	"runtime"
)

// Tags of reparse points, from winnt.h.
const (
	cloud, cloudVariants = 0x9000001A, 0x0000F000
	compressed           = 0x80000017 // by compact.exe
	projected            = 0x9000001C
)

// Mode is info.Mode, in which such a file or folder is an ordinary one.
func Mode(info fs.FileInfo) fs.FileMode { return mode(runtime.GOOS, info) }

// IsRegular reports whether it is an ordinary file.
func IsRegular(info fs.FileInfo) bool { return Mode(info).IsRegular() }

// IsRegularEntry is IsRegular for an entry of a folder.
func IsRegularEntry(entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeIrregular {
		return entry.Type().IsRegular()
	}
	info, err := entry.Info()
	return err == nil && IsRegular(info)
}

func mode(goos string, info fs.FileInfo) fs.FileMode {
	given := info.Mode()
	if goos != "windows" || given&fs.ModeIrregular == 0 {
		return given
	}
	if tag := reparseTag(info); tag&^cloudVariants == cloud || tag == compressed || tag == projected {
		return given &^ fs.ModeIrregular
	}
	return given // a junction, or a symlink or a pipe of WSL's
}

// reparseTag reads a field that Go fills in and Sys leaves out. Asking Windows again would take a path, and could meet another file.
func reparseTag(info fs.FileInfo) uint64 {
	if value := reflect.Indirect(reflect.ValueOf(info)); value.Kind() == reflect.Struct {
		if tag := value.FieldByName("ReparseTag"); tag.CanUint() {
			return tag.Uint()
		}
	}
	return 0
}
