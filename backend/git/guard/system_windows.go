package guard

import (
	"io/fs"
	"os"
)

const readFlags = os.O_RDONLY

func entriesOf(dir *os.File) ([]fs.DirEntry, error) { return dir.ReadDir(-1) }

func stampOf(info fs.FileInfo) stamp {
	return stamp{mode: info.Mode(), size: info.Size(), changed: info.ModTime().UnixNano()}
}
