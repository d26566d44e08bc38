package secret

import (
	"context"

	"github.com/godbus/dbus/v5"
)

// Probe looks for the collection that go-keyring would use. That library cannot
// tell a locked one without prompting, and would start a bus where there is none.
func (SystemKeyring) Probe(ctx context.Context) error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return errAbsent
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return errAbsent
	}
	for _, collection := range []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login", "/org/freedesktop/secrets/aliases/default"} {
		var locked bool
		err := bus.Object("org.freedesktop.secrets", collection).
			CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, "org.freedesktop.Secret.Collection", "Locked").Store(&locked)
		switch {
		case err != nil:
		case locked:
			return errLocked
		default:
			return nil
		}
	}
	return errAbsent
}
