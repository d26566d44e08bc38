package idle

import "testing"

func TestOnlyAForegroundCommandOfTheGuestsTerminalsIsAJob(t *testing.T) {
	for listing, want := range map[string]bool{
		"7\n0 1 -1\n7 20 20\n20 31 20\n7 40 -1\n":   false, // a prompt, with a job in the background
		"7\n0 1 -1\n7 20 31\n20 31 31\n":            true,
		"7\n    7    20     0\n  500   501   777\n": false, // on macOS, beside the person's own terminal
		"": false,
	} {
		if showsJob(listing) != want {
			t.Errorf("%q: want %v", listing, want)
		}
	}
}
