package rig

import (
	"os"
	"path/filepath"
)

// installPrograms puts what was built into a folder, since another user may not be able to enter the checkout. They are hard
// links where that is possible, so a test may replace one, and must not write to it.
func installPrograms(folder string) error {
	built := filepath.Join(Repository(), "build", "bin")
	programs, err := os.ReadDir(built)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, program := range programs {
		from, to := filepath.Join(built, program.Name()), filepath.Join(folder, program.Name())
		if info, err := program.Info(); err == nil && info.Mode()&0o005 == 0o005 && os.Link(from, to) == nil {
			continue
		}
		content, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		if err := os.WriteFile(to, content, 0o755); err != nil {
			return err
		}
	}
	return nil
}
