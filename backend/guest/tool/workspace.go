// Package tool carries out the six tools: exec, read, write, edit, glob and
// grep. The same code runs in a container's guest and on the host.
//
// Every error is an *api.Error, except for *OutsideError.
package tool

import "paddock/backend/internal/process"

// Share is a folder that the person has shared.
type Share struct {
	Path     string
	ReadOnly bool
}

// Workspace is where the tools work. It holds no state, so calls may run at once.
type Workspace struct {
	// Workdir is the absolute path that relative ones start from.
	Workdir string
	// Shares may nest; the innermost decides whether a file can be written.
	Shares []Share
	// Confined keeps the file tools inside Shares. It does not bind Exec.
	Confined bool
	// Env is the environment of commands.
	Env []string
	// Runner starts commands; nil runs them as ourselves.
	Runner *process.Runner
	// Granted is the Path of an OutsideError that the person has allowed. It
	// admits that file, or for Glob and Grep that tree.
	Granted string
}

// OutsideError says that a confined call reaches outside every share.
type OutsideError struct {
	// Path is absolute, with symlinks and .. resolved.
	Path  string
	Write bool
}

func (e *OutsideError) Error() string {
	return e.Path + " is outside the shared folders."
}
