package machine

import (
	"path"
	"slices"
	"strings"

	"paddock/backend/api"
)

// share is a folder of the computer, and where the machine has it.
type share struct{ Source, Target string }

// drives are what WSL mounts.
func drives() (shares []share) {
	for letter := 'a'; letter <= 'z'; letter++ {
		shares = append(shares, share{string(letter) + `:\`, "/mnt/" + string(letter)})
	}
	return shares
}

// translate returns where the machine has a real path of the computer, or explains why it has not.
func (m Machine) translate(goos, original string) (string, error) {
	slashed := func(name string) string {
		if goos == "windows" {
			name = strings.ReplaceAll(strings.TrimPrefix(name, `\\?\`), `\`, "/")
		}
		return strings.TrimSuffix(name, "/") + "/"
	}
	wanted := slashed(original)
	shares := slices.SortedStableFunc(slices.Values(m.shares), func(a, b share) int { return len(b.Source) - len(a.Source) })
	for _, shared := range shares {
		source := slashed(shared.Source)
		// The disks of the other systems ignore case.
		if start := wanted[:min(len(source), len(wanted))]; start == source || goos != "linux" && strings.EqualFold(start, source) {
			return path.Join(shared.Target, wanted[len(source):]), nil
		}
	}
	const asCopy = "or share it as a copy, with `:copy` after its name"
	if m.Provider == "wsl" {
		return "", api.Errorf(api.CodeInvalid, "The Podman machine cannot see %s: it sees this computer's drives, "+
			"but no network share and no other WSL distribution.", original).
			Then(`Move the folder to a drive such as C:\, %s.`, asCopy)
	}
	var seen []string
	for _, shared := range m.shares {
		seen = append(seen, shared.Source)
	}
	if len(seen) == 0 {
		seen = []string{"itself"}
	}
	return "", api.Errorf(api.CodeInvalid, "The Podman machine cannot see %s: it sees only what is in %s.",
		original, strings.Join(seen, ", ")).
		Then("Move the folder there, %s. A machine gets other folders only when it is made, with `podman machine init --volume`.", asCopy)
}
