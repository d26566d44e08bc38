// Package progress shows what a command waits for: a job, a transfer, an approval or a paused sandbox.
package progress
