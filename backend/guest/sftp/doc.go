// Package sftp serves a sandbox's files to scp, sftp and editors, in version 3 of the protocol as OpenSSH speaks it. It runs as
// a program of the agent's, so it sees the same mounts and has the same rights, and its memory goes when it ends.
//
// It does not use pkg/sftp, which links all of SSH's cryptography and so takes the guest over its memory target.
package sftp
