// Package shim stands before the two everyday programs that would fail for a right that a sandbox must not have.
// Each shim changes the arguments, and then becomes the image's own program.
package shim
