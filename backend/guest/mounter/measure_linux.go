package mounter

import (
	"encoding/json"
	"io"

	"paddock/backend/internal/treesize"
	"paddock/backend/link"
)

// Measure is link.MeasureCommand. It takes a mounter's rights to read all that a sandbox has written.
func Measure(replies io.Writer) error {
	sizes, err := treesize.OfEach(link.MeasureDir)
	if err != nil {
		return err
	}
	return json.NewEncoder(replies).Encode(sizes)
}
