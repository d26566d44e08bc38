// Package guest is the inner end of the link: it runs commands, terminals and
// tools for the service, and passes an agent's questions and connections out.
// It is a container's main process or, with host isolation, a plain process.
package guest
