package systems

import (
	"flag"
	"fmt"
	"os"
	"testing"
)

// TestMain keeps the systems, which take minutes each, out of a run of all packages.
func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.run").Value.String() == "" {
		fmt.Println("No system was picked with -run. `make test-systems` runs them all.")
		return
	}
	os.Exit(m.Run())
}
