// Package login keeps an agent's login in the folder that a project's tasks share, for an agent that cannot be told where to keep it.
package login
