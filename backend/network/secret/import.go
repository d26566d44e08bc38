package secret

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"paddock/backend/api"
)

const maxImported = 2000

// Import stores the keys of a .env file whose hosts are known, and reports on
// each variable. The request's hosts and sandboxes have been checked.
func (v *Vault) Import(request api.ImportSecrets) ([]api.ImportedSecret, error) {
	variables, err := ParseEnv(request.Content)
	switch {
	case err != nil:
		return nil, err
	case len(variables) > maxImported:
		return nil, api.Errorf(api.CodeTooLarge, "The file has more than %d variables.", maxImported).Then("Check that it is the right file.")
	case len(request.Hosts) > 0 && request.Env == "":
		return nil, api.Errorf(api.CodeInvalid, "Hosts belong to one variable.").Then("Name that variable too.")
	}
	report := []api.ImportedSecret{}
	for _, variable := range variables {
		// A key on a line of its own that ends in = reads as a name, and must not be repeated.
		if strings.Trim(variable.Value, "=") == "" || request.Env != "" && request.Env != variable.Name {
			continue
		}
		result, err := v.importOne(variable, variables, request)
		if err != nil {
			return nil, err
		}
		report = append(report, result)
	}
	if len(report) == 0 {
		return nil, api.Errorf(api.CodeInvalid, "The file gives no value to %.40s.", cmp.Or(request.Env, "any variable")).
			Then("Check that it is the right file.")
	}
	return report, nil
}

func (v *Vault) importOne(variable Variable, file []Variable, request api.ImportSecrets) (api.ImportedSecret, error) {
	result := api.ImportedSecret{Env: variable.Name}
	outcome := func(outcome api.ImportOutcome, format string, args ...any) (api.ImportedSecret, error) {
		result.Outcome, result.Detail = outcome, fmt.Sprintf(format, args...)
		return result, nil
	}
	value := Trim(variable.Value)
	if variable.Refers {
		return outcome(api.ImportUnusable, "Its value refers to a variable or a command, which Paddock does not expand.")
	}
	if len(value) < minValue {
		return outcome(api.ImportUnusable, "Its value is too short for a key.")
	}
	if err := checkValue(value); err != nil {
		return outcome(api.ImportUnusable, "%s", api.AsError(err).Message)
	}
	preset, known := PresetOfVariable(variable.Name)
	key := normal(api.Secret{Env: variable.Name, Hosts: preset.Hosts, Limited: preset.Limited, Sandboxes: request.Sandboxes})
	old, stored := v.counterpart(key)
	switch {
	case stored:
		key, result.ID = old.describe(), old.ID
		if old.Value == value && (len(request.Hosts) == 0 || slices.Equal(request.Hosts, old.Hosts)) {
			return outcome(api.ImportUnchanged, "Stored already, for %s.", Audience(key))
		}
		if !request.Replace {
			return outcome(api.ImportDiffers, "It differs from the key %s, which is kept.", old.ID)
		}
	case len(request.Hosts) > 0:
	case !known:
		return outcome(api.ImportNeedsHosts, "Paddock does not know which hosts may receive it.")
	case pointsElsewhere(preset, file):
		return outcome(api.ImportNeedsHosts, "The file sets %s, so this key may be for another host than %s.", preset.BaseURLEnv, preset.Hosts[0])
	}
	if len(request.Hosts) > 0 {
		key.Hosts = request.Hosts
	}
	if !stored {
		stem := strings.Trim(strings.ReplaceAll(strings.ToLower(variable.Name), "_", "-"), "-")
		key.ID = v.FreeID(cmp.Or(preset.ID, stem[:min(len(stem), 50)], "key"))
	}
	if err := v.Set(Secret{key, value}); api.HasCode(err, api.CodeInternal) {
		return result, err
	} else if err != nil {
		return outcome(api.ImportUnusable, "%s", api.AsError(err).Message)
	}
	if result.ID = key.ID; key.Limited && len(key.Sandboxes) == 0 {
		return outcome(api.ImportStored, "Stored as %s. No sandbox gets it until you grant it.", key.ID)
	}
	return outcome(api.ImportStored, "Stored as %s, for %s. It goes to %s.", key.ID, Audience(key), strings.Join(key.Hosts, ", "))
}

// counterpart finds the stored key that an imported one stands for: the one
// granted to the same sandboxes or, if it names none, a key that is granted one by one.
func (v *Vault) counterpart(key api.Secret) (found record, stored bool) {
	for _, r := range v.snapshot() {
		switch {
		case r.Env != key.Env:
		case r.Limited == key.Limited && slices.Equal(r.Sandboxes, key.Sandboxes):
			return r, true
		case len(key.Sandboxes) == 0 && !stored:
			found, stored = r, true
		}
	}
	return found, stored
}

func pointsElsewhere(preset api.SecretPreset, file []Variable) bool {
	return slices.ContainsFunc(file, func(variable Variable) bool {
		if variable.Name != preset.BaseURLEnv || variable.Value == "" {
			return false
		}
		host := variable.Value
		if address, err := url.Parse(host); err == nil && address.Host != "" {
			host = address.Hostname()
		}
		return !slices.Contains(preset.Hosts, strings.ToLower(host))
	})
}
