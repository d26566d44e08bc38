package checkpoint

import (
	"io/fs"
	"os"
)

// dir is an open folder to scan.
type dir struct{ root *os.Root }

func openTop(path string) (dir, error) {
	root, err := os.OpenRoot(path)
	return dir{root}, err
}

func (d dir) enter(name string) (dir, error) {
	root, err := d.root.OpenRoot(name)
	return dir{root}, err
}

func (d dir) close() { d.root.Close() }

func (d dir) names([]byte) ([]string, error) {
	file, err := d.root.Open(".")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(-1)
}

// Windows gives no change time and no inode without a further call, so the stamp is weaker here.
func statusOf(info fs.FileInfo, err error) (status, error) {
	if err != nil {
		return status{}, err
	}
	modified := info.ModTime().UnixNano()
	s := status{kind: kindOf(info), mode: unixMode(info.Mode()), stamp: stamp{info.Size(), modified, modified, 0}}
	if s.kind == Link {
		s.mode = 0
	}
	return s, nil
}

func (d dir) stat(name string) (status, error) { return statusOf(d.root.Lstat(name)) }

func (d dir) readLink(name string, _ []byte) ([]byte, error) {
	target, err := d.root.Readlink(name)
	return []byte(target), err
}

// openFile is a file to scan.
type openFile struct{ *os.File }

func (d dir) open(name string) (openFile, error) {
	file, err := d.root.Open(name)
	return openFile{file}, err
}

func (f openFile) stat() (status, error) { return statusOf(f.Stat()) }

func (f openFile) close() { f.Close() }
