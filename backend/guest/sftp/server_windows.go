package sftp

import (
	"errors"
	"io"
)

// Serve fails, since no guest runs on Windows.
func Serve(io.Reader, io.Writer) error { return errors.ErrUnsupported }
