package store

import (
	"errors"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// DiskFull reports whether that is why the database could not be written.
func DiskFull(err error) bool {
	failure, found := errors.AsType[*sqlite.Error](err)
	return found && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE)
}
