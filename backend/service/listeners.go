package service

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// shutdownGrace is long enough for the answer to a quit to go out.
const shutdownGrace = time.Second

// serve answers at each listener until one fails or ctx ends.
func serve(ctx context.Context, handlers map[net.Listener]http.Handler) (err error) {
	failed := make(chan error, len(handlers))
	var servers []*http.Server
	for listener, handler := range handlers {
		server := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10}
		servers = append(servers, server)
		go func() { failed <- server.Serve(listener) }()
	}
	defer shutDown(servers)
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	return err
}

// shutDown closes the listeners together. One that stayed open while another waited
// for a browser's spare connection would take commands meant for the next service.
func shutDown(servers []*http.Server) {
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	var closing sync.WaitGroup
	for _, server := range servers {
		closing.Go(func() { _ = server.Shutdown(grace) })
	}
	closing.Wait()
}
