// Package hooks has both ends of the agents' hooks: the commands that an agent runs (Approve, ReportTurn),
// and the server in the guest that follows its turns and passes its requests on to the service (Turns).
package hooks
