package guard

import (
	"os"
	"testing"

	"paddock/backend/internal/watch"
	"paddock/tests/foldertest"
)

func TestAGuardedFolderCanBeRenamed(t *testing.T) {
	parent := foldertest.New(t, t.TempDir())
	parent.Write(t, "shop/.git/HEAD", "ref: refs/heads/main\n")
	guarded, err := openTree(parent.At("shop"), func(folder string) feed { return watch.Subscribe(folder, nil) })
	foldertest.Must(t, err)
	defer guarded.close()
	foldertest.Must(t, os.Rename(parent.At("shop"), parent.At("store")))
	if !guarded.isDir(".git") {
		t.Error("the guard has lost the folder")
	}
}
