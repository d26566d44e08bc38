package link

// UsualUmask is that of an image's root, and of a user whose system has none.
const UsualUmask = 0o022

// Computer is what a sandbox takes over from the user's.
type Computer struct {
	Umask int `json:"umask"`
	// Zone is the time zone's IANA name, and ZoneRules is its TZif file. Either may be unknown.
	Zone      string `json:"zone,omitempty"`
	ZoneRules []byte `json:"zoneRules,omitempty"`
}
