package secret

import "paddock/backend/api"

// Reveal returns a key with its value, for the person to give it to a remote.
func (v *Vault) Reveal(id string) (Secret, error) {
	records := v.snapshot()
	at := indexOf(records, id)
	switch {
	case at < 0:
		return Secret{}, NotFound(id)
	case records[at].unread():
		return Secret{}, api.Errorf(api.CodeUnavailable, "The keyring has not given the value of %s.", id).
			Then("Unlock it with `paddock secret unlock`.")
	}
	return records[at].Secret, nil
}
