// Package flags defines the flags and the shapes of command that several families share.
package flags
