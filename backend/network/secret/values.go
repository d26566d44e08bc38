package secret

// Values returns every key's value that is at hand, so that it can be kept out of a text.
func (v *Vault) Values() (values []string) {
	for _, r := range v.snapshot() {
		if !r.unread() {
			values = append(values, r.Value)
		}
	}
	return values
}
