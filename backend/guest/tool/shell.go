//go:build unix

package tool

import (
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/process"
)

func (ws Workspace) shellSpec(args api.ExecArgs) process.Spec {
	argv := []string{"/bin/sh", "-c", "--", args.Command}
	if bash := ws.findBash(); bash != "" {
		// Without --norc, bash reads ~/.bashrc when it believes that sshd started it.
		argv = []string{bash, "--norc", "-c", "--", args.Command}
	}
	dir := against(ws.Workdir, args.Cwd)

	// Later entries win. Without SHELL, bash searches the user database at each start.
	env := make([]string, 0, len(ws.Env)+len(args.Env)+2)
	env = append(env, "SHELL="+argv[0])
	for _, entry := range ws.Env {
		if !strings.HasPrefix(entry, "BASH_ENV=") { // it names an rc file
			env = append(env, entry)
		}
	}
	env = append(env, "PWD="+filepath.Clean(dir))
	for name, value := range args.Env {
		env = append(env, name+"="+value)
	}
	return process.Spec{Argv: argv, Dir: dir, Env: env}
}

// findBash ignores the call's own PATH, which must not choose the shell. It
// looks each time, as bash may be installed while the sandbox runs.
func (ws Workspace) findBash() string {
	search := "/bin:/usr/bin:/usr/local/bin"
	for _, entry := range ws.Env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			search += ":" + path
		}
	}
	for folder := range strings.SplitSeq(search, ":") {
		if !filepath.IsAbs(folder) {
			continue
		}
		bash := folder + "/bash"
		if info, err := os.Stat(bash); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return bash
		}
	}
	return ""
}
