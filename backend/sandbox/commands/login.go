package commands

import (
	"context"
	"sync"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/link"
)

const loginLabel = "ssh"

// Login opens one channel of the person's login. The sandbox stays awake until it is closed.
func (f *Feature) Login(ctx context.Context, login api.Login) (*link.Process, error) {
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return nil, err
	}
	end, err := f.beginLogin(login)
	if err != nil {
		release()
		return nil, err
	}
	return f.start(l, link.OpLogin, login, sync.OnceFunc(func() {
		end()
		release()
	}))
}

// beginLogin protects the folders as for a terminal, or for a command of the person's.
func (f *Feature) beginLogin(login api.Login) (end func(), err error) {
	switch login.Kind {
	case api.LoginTCP, api.LoginUnix: // the hold covers what a connection sets off
		return func() {}, nil
	case api.LoginHold, api.LoginShell, api.LoginSFTP:
	default:
		return nil, api.Errorf(api.CodeInvalid, "A login has no channel of the kind %.40q.", login.Kind).
			Then("Choose hold, shell, sftp, tcp or unix.")
	}
	f.Masks.Mounts().Check()
	if login.Command != "" && login.TTY == nil {
		return f.Track(loginLabel, login.Command)
	}
	err = f.History.Begin(f.track(undo.Person, loginLabel, &end))
	return end, err
}
