package link

// The guest's program records and unpacks what a set-up changes, as a tar archive of absolute paths in which a character device
// stands for a deletion.
//
//	guest snapshot record           looks at all files, and prints one byte; then reads a JSON list of globs, for paths to leave out,
//	                                and prints the archive. It says why if it fails.
//	guest snapshot unpack [PREFIX…] unpacks SnapshotFile, or only the paths that begin with one of these.
//	guest snapshot layer            is record for an image's layer: it ends the programs that are left running, and keeps hard links.
//	guest snapshot receive          unpacks the archives on its standard input, each compressed with gzip.
const (
	SnapshotCommand = "snapshot"
	SnapshotRecord  = "record"
	SnapshotUnpack  = "unpack"
	SnapshotLayer   = "layer"
	SnapshotReceive = "receive"
	// SnapshotFile lies in BootDir.
	SnapshotFile = "set-up.tar"
)
