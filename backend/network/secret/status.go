package secret

import (
	"errors"
	"fmt"
	"strings"

	"paddock/backend/api"
)

// Keys describes the keys, and says where their values are.
func (v *Vault) Keys() api.Keys {
	v.mu.Lock()
	records, trouble := v.records, v.trouble
	v.mu.Unlock()
	keys := api.Keys{Secrets: []api.Secret{}, Keyring: v.ring != nil && trouble == nil}
	byPlace := map[api.Kept][]string{}
	for _, r := range records {
		key := r.describe()
		keys.Secrets, byPlace[key.Kept] = append(keys.Secrets, key), append(byPlace[key.Kept], key.ID)
	}
	file := v.path + ", a file that only you can read"
	switch inFile := byPlace[api.KeptInFile]; {
	case v.ring == nil:
		keys.Where = "Values are kept in " + file + ". With PADDOCK_HOME set, the system keyring is not used."
	case errors.Is(trouble, errAbsent):
		keys.Where = "No system keyring was found, so values are kept in " + file + "."
	case trouble != nil:
		keys.Where = "Until the system keyring can be used, new values are kept in " + file + "."
	case len(inFile) > 0:
		keys.Where = fmt.Sprintf("Values are kept in the system keyring. Those too long for it (%s) are in %s.", strings.Join(inFile, ", "), file)
	default:
		keys.Where = "Values are kept in the system keyring."
	}
	keys.Problem = problem(trouble, strings.Join(byPlace[api.KeptUnreadable], ", "))
	return keys
}

func problem(trouble error, unread string) *api.Error {
	if unsaved, is := errors.AsType[*api.Error](trouble); is {
		return unsaved
	}
	switch {
	case unread == "" && (trouble == nil || errors.Is(trouble, errAbsent)):
		return nil
	case trouble == nil:
		return api.Errorf(api.CodeNotFound, "The system keyring does not hold the value of: %s.", unread).Then("Enter each again, or remove it.")
	}
	message := fmt.Sprintf("The system keyring cannot be used: %v.", trouble)
	if unread != "" {
		message += " Sandboxes cannot use these keys meanwhile: " + unread + "."
	}
	if errors.Is(trouble, errAbsent) {
		return api.Errorf(api.CodeUnavailable, "%s", message).
			Then("Quit Paddock and start it from your desktop session, or enter each key again.")
	}
	return api.Errorf(api.CodeUnavailable, "%s", message).Then("Unlock it; `paddock secret unlock` asks for its password.")
}
