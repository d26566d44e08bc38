// Package snapshot records what a set-up changes in a sandbox's files, and repeats those changes in another sandbox.
package snapshot
