package treesize

import "io/fs"

// A listing on Windows does not tell of a file's other names.
func linkedInode(fs.FileInfo) (inode uint64, linked bool) { return 0, false }
