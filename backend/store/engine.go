package store

import (
	"paddock/backend/api"
	"paddock/backend/engine"
)

const keyEngine = "engine"

// ChosenEngine is the default that the person has set, or empty.
func (s *Store) ChosenEngine() (chosen api.Engine, err error) {
	err = s.Get(keyEngine, &chosen)
	return chosen, err
}

// ChooseEngine sets the default engine.
func (s *Store) ChooseEngine(chosen api.Engine) error { return s.Set(keyEngine, chosen) }

// Engine is empty for a sandbox that has none, or none yet.
func (s *Sandbox) Engine() api.Engine {
	if s.Isolation != api.Container || s.Arch == "" {
		return ""
	}
	return api.Engine(engine.Kind(s.Endpoint))
}

// KernelOn is its kernel on that operating system. It is empty until an engine has told, which none did to the first release.
func (s *Sandbox) KernelOn(goos string) api.Kernel {
	switch {
	case s.Isolation == api.Host:
		return api.SharedKernel
	case s.Kernel != "" || s.Arch == "":
		return s.Kernel
	case goos != "linux":
		return api.SeparateKernel
	case !s.InVM:
		return api.SharedKernel
	}
	return ""
}

// pinEngine keeps a sandbox from before there was a choice on Podman, whatever the default is now.
func (s *Sandbox) pinEngine() {
	if s.Isolation == api.Container && s.Endpoint == "" {
		s.Endpoint = engine.Podman
	}
}
