package secret

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/zalando/go-keyring"
)

// Keyring stores values by name. Any call but Probe may ask the person to
// unlock it, and so may never return.
type Keyring interface {
	// Probe says, without asking the person, why the other calls would not work now.
	Probe(ctx context.Context) error
	Get(entry string) (string, error)
	Set(entry, value string) error
	Delete(entry string) error
}

var (
	errAbsent  = errors.New("none was found")
	errLocked  = errors.New("it is locked")
	errSilent  = errors.New("it does not answer")
	errRefused = errors.New("it refused Paddock")
)

// SystemKeyring is the Secret Service, the macOS keychain or the Windows credential manager.
type SystemKeyring struct{}

const keyringService = "Paddock"

// Get reads an entry.
func (SystemKeyring) Get(entry string) (string, error) { return keyring.Get(keyringService, entry) }

// Set writes an entry.
func (SystemKeyring) Set(entry, value string) error { return keyring.Set(keyringService, entry, value) }

// Delete removes an entry.
func (SystemKeyring) Delete(entry string) error { return keyring.Delete(keyringService, entry) }

// How long an answer is waited for, and how often a keyring that is out of reach is looked for.
const (
	patience      = 3 * time.Second
	probeInterval = 2 * time.Second
)

// timedKeyring calls a Keyring without ever waiting long for it.
type timedKeyring struct {
	Keyring
	ctx context.Context // ends with the service
	// changed tells clients; recovered is called when a call that was given up on ends well after all.
	changed, recovered func()

	turn    sync.Mutex    // held for a whole round of calls; guards all below
	pending chan struct{} // the last call, which closes it on its return
	open    bool          // the last probe found it unlocked
}

func (k *timedKeyring) probe() error {
	ctx, cancel := context.WithTimeout(k.ctx, patience)
	defer cancel()
	err := k.Probe(ctx)
	if err != nil && ctx.Err() != nil {
		return errSilent
	}
	return err
}

// call makes no call while another is unanswered, so that neither prompts nor goroutines pile up.
func (k *timedKeyring) call(work func() error) error {
	if k.pending != nil {
		select {
		case <-k.pending:
		default:
			return k.because(errSilent)
		}
	}
	var err error
	done := make(chan struct{})
	k.pending = done
	go func() {
		defer close(done)
		err = work()
	}()
	select {
	case <-done:
	case <-time.After(patience):
		go func() {
			select {
			case <-done:
				if answered(err) {
					k.recovered()
				}
			case <-k.ctx.Done():
			}
		}()
		return k.because(errSilent)
	}
	if answered(err) {
		return err
	}
	slog.Warn("the system's keyring refused a call") // its own words could quote a key
	return k.because(errRefused)
}

// answered tells an answer about one entry from a failure of the keyring.
func answered(err error) bool {
	return err == nil || errors.Is(err, keyring.ErrNotFound) || errors.Is(err, keyring.ErrSetDataTooBig)
}

func (k *timedKeyring) because(failure error) error {
	if !k.open {
		return errLocked
	}
	return failure
}

func (k *timedKeyring) read(entry string) (string, error) {
	var value string
	if err := k.call(func() (err error) { value, err = k.Get(entry); return err }); err != nil {
		return "", err
	}
	if len(value) < minValue {
		return "", keyring.ErrNotFound
	}
	return value, nil
}

// write counts a value as stored only once it has been read back.
func (k *timedKeyring) write(entry, value string) error {
	return k.call(func() error {
		if err := k.Set(entry, value); err != nil {
			return err
		}
		if stored, err := k.Get(entry); err != nil || stored != value {
			return errRefused
		}
		return nil
	})
}
