package image

import "os/exec"

// interruptGroup has nothing to do: no image is built on Windows.
func interruptGroup(*exec.Cmd) {}
