package agent

import (
	"os"

	"paddock/backend/agent/dotfiles"
	"paddock/backend/api"
)

// Dotfiles reads the person's own set-up of an agent from this computer.
func (a Access) Dotfiles(request api.BringDotfiles) (api.Dotfiles, error) {
	definition, err := Find(request.Agent)
	if err != nil {
		return api.Dotfiles{}, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return api.Dotfiles{}, err
	}
	return dotfiles.Computer{Home: home, Getenv: os.Getenv, Keys: a.Vault.Values()}.Gather(definition.Bring, request.Kinds), nil
}
