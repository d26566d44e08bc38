package browse

import (
	"os"

	"paddock/backend/internal/wholefile"
)

// Publish gives a finished download its name. Unless told to replace, it fails if that was taken meanwhile.
func Publish(root *os.Root, draft, name string, replace bool) error {
	return wholefile.Publish(root, draft, name, replace)
}
