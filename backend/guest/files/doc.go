// Package files lists, reads and writes a sandbox's files from inside, with the agent's rights.
// The computer's end is folder/browse.
package files
