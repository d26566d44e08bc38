// Package browse lets the person browse a sandbox, and copy files in and out.
//
// The guest does the work (guest/files), so a symlink can lead nowhere that the agent could
// not go itself. The computer's end (Remote, Walk) trusts none of its names or sizes.
package browse
