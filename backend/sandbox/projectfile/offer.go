package projectfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"sync"

	"paddock/backend/api"
	"paddock/backend/sandbox/setup"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

// Offers puts a folder's offer together, and remembers the person's answers. They lie in the database, where no sandbox reaches.
type Offers struct {
	Store *store.Store

	mu sync.Mutex // held while answers are read and written back
}

// remembered is what is kept for a folder. Its JSON is a stored format: only add to it.
type remembered struct {
	Answers map[api.ProjectPartKind]api.ProjectAnswer `json:"answers"`
	// Restrictions are those of the last accepted file. They hold until the next yes, or the agent could lift them by editing it.
	Restrictions api.ProjectSettings `json:"restrictions,omitzero"`
}

func storeKey(folder string) string { return "project:" + folder }

// part is an api.ProjectPart with what a yes to it does.
type part struct {
	api.ProjectPart
	take func(*api.ProjectChoice)
}

// Of returns the offer of a folder, given by its real path.
func (o *Offers) Of(folder string) (api.ProjectOffer, error) { return o.Answer(folder, nil) }

// Answer remembers all the answers or none, and returns the offer as it then stands.
func (o *Offers) Answer(folder string, answers []api.ProjectAnswer) (api.ProjectOffer, error) {
	found, err := setup.Suggest(folder)
	if err != nil {
		return api.ProjectOffer{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	kept := remembered{Answers: map[api.ProjectPartKind]api.ProjectAnswer{}}
	if err := o.Store.Get(storeKey(folder), &kept); err != nil {
		return api.ProjectOffer{}, err
	}
	parts := partsOf(folder, found, kept)
	for _, answer := range answers {
		at := slices.IndexFunc(parts, func(p part) bool { return p.Kind == answer.Kind && p.Digest == answer.Digest })
		switch {
		case at < 0:
			return api.ProjectOffer{}, api.Errorf(api.CodeConflict, "The project's files have changed since they were shown.").
				Then("Look at them again.")
		case answer.Accept && parts[at].Problem != nil:
			return api.ProjectOffer{}, parts[at].Problem
		}
		kept.Answers[answer.Kind] = answer
	}
	offer := kept.offer(parts)
	offer.Toolchains, offer.PassedOver = found.Toolchains, found.PassedOver
	if len(answers) > 0 {
		kept.Restrictions = restrictionsOf(offer.Choice.Settings)
		err = o.Store.Set(storeKey(folder), kept)
	}
	return offer, err
}

func (r remembered) offer(parts []part) api.ProjectOffer {
	offer := api.ProjectOffer{Parts: []api.ProjectPart{}, Choice: api.ProjectChoice{Settings: r.Restrictions}}
	for _, p := range parts {
		answer, answered := r.Answers[p.Kind]
		if p.Changed = answered && answer.Digest != p.Digest; answered && !p.Changed && p.Problem == nil {
			if p.Accepted = &answer.Accept; answer.Accept {
				p.take(&offer.Choice)
			}
		}
		offer.Parts = append(offer.Parts, p.ProjectPart)
	}
	return offer
}

func restrictionsOf(settings api.ProjectSettings) api.ProjectSettings {
	kept := api.ProjectSettings{Approval: settings.Approval, Deny: settings.Deny, Hide: settings.Hide}
	if settings.Net == api.NetNone {
		kept.Net = api.NetNone
	}
	return kept
}

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// partsOf offers one image and one set-up at most: the file's before the devcontainer's, and that before the detected one.
func partsOf(folder string, found api.SetupSuggestions, kept remembered) (parts []part) {
	var settings api.ProjectSettings
	text, err := readFile(folder)
	gone := errors.Is(err, fs.ErrNotExist)
	if err == nil || gone {
		settings, err = parse(text)
	}
	file := part{ProjectPart: api.ProjectPart{
		Kind: api.PartFile, Title: api.ProjectFileName, Digest: digestOf(text), Items: settingItems(settings),
	}}
	file.take = func(choice *api.ProjectChoice) { choice.Digest, choice.Settings = file.Digest, settings }
	if err != nil {
		file.Problem = api.AsError(err)
	} else if lifted := liftedBy(settings, kept.Restrictions); len(lifted) > 0 {
		(*items)(&file.Items).add("No longer", lifted...)
	}
	// A file that has gone, or become empty, still takes back what it allowed.
	if before, answered := kept.Answers[api.PartFile]; len(file.Items) > 0 || err != nil || answered && before.Accept {
		if gone {
			file.Title += ", which is gone"
		}
		parts = append(parts, file)
	}

	hasSetup := settings.Setup != ""
	at := slices.IndexFunc(found.Devcontainers, func(d api.Devcontainer) bool { return d.Image+d.Dockerfile+d.Command != "" })
	if at >= 0 && settings.Image == "" {
		first := found.Devcontainers[at]
		hasSetup = hasSetup || first.Command != ""
		parts = append(parts, part{
			api.ProjectPart{Kind: api.PartDevcontainer, Title: visible.Text(first.File), Digest: first.Digest, Items: devcontainerItems(first)},
			func(choice *api.ProjectChoice) { choice.Devcontainer = &first.DevcontainerChoice },
		})
	}
	if command, files := detected(found); command != "" && !hasSetup {
		var shown items
		shown.add("Run once", command)
		parts = append(parts, part{
			api.ProjectPart{Kind: api.PartSetup, Title: "The set-up for " + strings.Join(files, " and "), Digest: digestOf(command), Items: shown},
			func(choice *api.ProjectChoice) { choice.Setup = command },
		})
	}
	return parts
}

// liftedBy words the restrictions that a yes to these settings would end.
func liftedBy(settings, before api.ProjectSettings) (lines []string) {
	lifted := api.ProjectSettings{Deny: without(before.Deny, settings.Deny), Hide: without(before.Hide, settings.Hide)}
	if before.Approval.StricterThan(settings.Approval) {
		lifted.Approval = before.Approval
	}
	if before.Net != settings.Net {
		lifted.Net = before.Net
	}
	for _, item := range settingItems(lifted) {
		lines = append(lines, item.Label+": "+strings.Join(item.Lines, ", "))
	}
	return lines
}

// detected joins the commands for each of a folder's languages.
func detected(found api.SetupSuggestions) (command string, files []string) {
	var lines []string
	for _, it := range found.Commands {
		if !strings.HasSuffix(it.File, "devcontainer.json") {
			files, lines = append(files, it.File), append(lines, it.Command)
		}
	}
	return strings.Join(lines, "\n"), files
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return slices.Contains(others, entry) })
}

func isEmpty(choice api.ProjectChoice) bool { return reflect.ValueOf(choice).IsZero() }
