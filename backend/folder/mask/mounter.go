package mask

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

// OpenMounter starts a mounter for the sandbox, and returns its input and output.
type OpenMounter func(ctx context.Context) (io.ReadWriteCloser, error)

const mounterPatience = time.Minute

var errMounterEnded = api.Errorf(api.CodeUnavailable,
	"The helper that hides files and keeps folders private does not answer; it needs Linux 5.6 or later.")

// mounter is the service's end of one. A nil mounter is one that does not run.
type mounter struct {
	conn    io.ReadWriteCloser
	replies chan []link.MountFailure // closed when it ends
	done    chan struct{}            // likewise
}

func startMounter(ctx context.Context, open OpenMounter) (*mounter, error) {
	// Not cancelled halfway, or the engine would finish making a container that nobody starts.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), mounterPatience)
	defer cancel()
	conn, err := open(ctx)
	if err != nil {
		return nil, err
	}
	m := &mounter{conn, make(chan []link.MountFailure, 1), make(chan struct{})}
	go func() {
		defer close(m.replies)
		defer close(m.done)
		for decoder := json.NewDecoder(conn); ; {
			var failures []link.MountFailure
			if decoder.Decode(&failures) != nil {
				return
			}
			m.replies <- failures
		}
	}()
	return m, nil
}

// MountOnce makes mounts that nothing can take away, and so need no Mounts.
func MountOnce(ctx context.Context, open OpenMounter, wanted []link.Mount) ([]link.MountFailure, error) {
	m, err := startMounter(ctx, open)
	if err != nil {
		return nil, err
	}
	defer m.close()
	return m.apply(ctx, wanted)
}

func (m *mounter) apply(ctx context.Context, wanted []link.Mount) ([]link.MountFailure, error) {
	ctx, cancel := context.WithTimeout(ctx, mounterPatience)
	defer cancel()
	defer context.AfterFunc(ctx, m.close)()
	if json.NewEncoder(m.conn).Encode(wanted) == nil {
		if failures, answered := <-m.replies; answered {
			return failures, nil
		}
	}
	return nil, errMounterEnded
}

// ended reports whether it ran, and no longer does.
func (m *mounter) ended() bool {
	if m == nil {
		return false
	}
	select {
	case <-m.done:
		return true
	default:
		return false
	}
}

func (m *mounter) close() {
	if m != nil {
		m.conn.Close()
	}
}
