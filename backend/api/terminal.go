package api

// MaxShells is how many shells a sandbox can have. After ShellTerminal they are named shell-2, shell-3 and so on.
const MaxShells = 9

// MaxPastedImage is the size of the largest image that can be pasted into a terminal.
const MaxPastedImage = 20 << 20

// Terminal is one that has been started since its sandbox was.
type Terminal struct {
	ID    string `json:"id"`
	Ended bool   `json:"ended"`
	Busy  bool   `json:"busy" doc:"Its shell has a program in the foreground."`
	Jobs  bool   `json:"jobs,omitempty" doc:"Other programs than its shell run in it, in the foreground or the background."`
}

// PastedImage is where an image lies inside a sandbox.
type PastedImage struct {
	Path string `json:"path"`
}
