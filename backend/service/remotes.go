package service

import (
	"log/slog"

	"paddock/backend/remote/pairing"
	"paddock/backend/server"
)

// openDevices makes this computer a server. Only SSH reaches it, unless it is to listen.
func openDevices(options Options, parts *server.Parts) (closeAll func(), err error) {
	devices := &server.Devices{Paired: pairing.OpenStore(options.Home.Config, parts.Notifier.Changed), Allows: options.Allows}
	parts.Devices = devices
	// The rules that a device has made stay, also while the service does not listen.
	if !options.Allows.Loopback && (options.Listen != "" || len(devices.Paired.Devices()) > 0) {
		parts.Relay.Confine()
	}
	if options.Listen == "" {
		return devices.Sessions.Close, nil
	}
	if devices.Listener, err = pairing.Listen(devices.Paired, options.Listen); err != nil {
		return nil, err
	}
	parts.Service.Listen = devices.Listener.Address()
	slog.Info("listening for paired devices", "address", parts.Service.Listen)
	return func() {
		devices.Listener.Close()
		devices.Sessions.Close()
	}, nil
}
