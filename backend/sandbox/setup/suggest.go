package setup

import (
	"os"

	"paddock/backend/api"
	"paddock/backend/engine/toolchain"
)

// Suggest looks at the top of a folder and at its devcontainer.json. It runs nothing, and follows no link out of the folder.
func Suggest(folder string) (api.SetupSuggestions, error) {
	found := api.SetupSuggestions{Commands: []api.SuggestedCommand{}, Images: []api.SuggestedImage{}, PassedOver: []api.PassedOver{}}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return found, api.Errorf(api.CodeInvalid, "%s cannot be read: %v.", folder, cause(err)).Then("Check its permissions.")
	}
	defer root.Close()
	found.Commands, found.Toolchains = suggestCommands(root), toolchain.Detect(root)
	for _, file := range devcontainerFiles(root) {
		suggestDevcontainer(root, file, &found)
	}
	return found, nil
}
