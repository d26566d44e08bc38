// Package api holds the types of the service's contract. Their JSON names are
// promised to outside programs: add fields, but rename and remove none.
package api

// Local is the location of the sandboxes on this computer. Every route that
// concerns one machine starts with /v1/<location>.
const Local = "local"

// ClientHeader names the kind of client that makes a call. It labels entries
// in the activity log and grants nothing.
const ClientHeader = "X-Paddock-Client"
