package shim

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// rewriteRm lets `rm -r` succeed on a private folder, by naming its entries in its place. The kernel removes no mount point,
// and the folder must stay one to stay private. To do the same for every program would take a seccomp listener,
// which only a process with CAP_SYS_ADMIN, or one that has given up sudo, may install.
func rewriteRm(args []string, private func(path string) bool) []string {
	var options, operands []string
	for i, arg := range args {
		if arg == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		if len(arg) > 1 && arg[0] == '-' {
			options = append(options, arg)
		} else {
			operands = append(operands, arg)
		}
	}
	if !slices.ContainsFunc(options, isRecursive) || !slices.ContainsFunc(operands, private) {
		return args
	}
	var paths []string
	for _, operand := range operands {
		if !private(operand) {
			paths = append(paths, operand)
			continue
		}
		entries, err := os.ReadDir(operand)
		if err != nil {
			paths = append(paths, operand) // rm says why
		}
		for _, entry := range entries {
			paths = append(paths, strings.TrimRight(operand, "/")+"/"+entry.Name())
		}
	}
	if len(paths) == 0 {
		options = append(options, "-f") // with which rm needs no operand
	}
	return slices.Concat(options, []string{"--"}, paths)
}

func isRecursive(option string) bool {
	if strings.HasPrefix(option, "--") {
		return strings.HasPrefix("--recursive", option) //nolint:gocritic // rm takes any start of a long option
	}
	return strings.ContainsAny(option, "rR")
}

// isPrivate is false for a symlink to a private folder, which rm removes as a file, and for "node_modules/.", which it refuses.
func isPrivate(path string) bool {
	path = strings.TrimRight(path, "/")
	var facts unix.Statx_t
	return slices.Contains([]string{"node_modules", ".venv"}, filepath.Base(path)) &&
		unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_TYPE, &facts) == nil &&
		facts.Mode&unix.S_IFMT == unix.S_IFDIR && facts.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}
