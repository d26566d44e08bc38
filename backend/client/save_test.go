package client

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSaveFileKeepsTheOldFileIfTheWriteBreaksOff(t *testing.T) {
	folder := t.TempDir()
	save := func(name, text string, failure error) error {
		return SaveFile(filepath.Join(folder, name), 0o600, func(to io.Writer) error {
			_, err := io.WriteString(to, text)
			return errors.Join(err, failure)
		})
	}
	if err := save("file", "whole", nil); err != nil {
		t.Fatal(err)
	}
	if err := save("file", "half", io.ErrUnexpectedEOF); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error(err)
	}
	if err := save("missing/file", "", nil); err == nil || !strings.Contains(err.Error(), "choose another folder") {
		t.Error(err)
	}
	entries, _ := os.ReadDir(folder)
	if content, _ := os.ReadFile(filepath.Join(folder, "file")); string(content) != "whole" || len(entries) != 1 {
		t.Errorf("the file holds %q, among %v", content, entries)
	}
}
