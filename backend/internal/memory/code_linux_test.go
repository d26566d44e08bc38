package memory

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestCodeThatHasRunLeavesMemory(t *testing.T) {
	filePages := func() int {
		sizes, _ := os.ReadFile("/proc/self/statm")
		pages, _ := strconv.Atoi(strings.Fields(string(sizes))[2])
		return pages
	}
	unchangedCode()
	before := filePages()
	if unmapCode(); filePages() >= before {
		t.Errorf("%d pages, and then %d", before, filePages())
	}
}
