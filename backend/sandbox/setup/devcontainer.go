package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/distribution/reference"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"mvdan.cc/sh/v3/syntax"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

const (
	devcontainerFolder = ".devcontainer"
	devcontainerName   = "devcontainer.json"
	maxDevcontainer    = 128 << 10
	// How many entries of .devcontainer are looked at, and how many files are read.
	maxEntries, maxDevcontainers = 1000, 10
	// A FIFO that took a file's place would otherwise wait for a writer.
	readNow = os.O_RDONLY | syscall.O_NONBLOCK
)

// devcontainer is the part of the file that Paddock offers. Its mounts, arguments and features are never read.
type devcontainer struct {
	Image             any `json:"image"`
	PostCreateCommand any `json:"postCreateCommand"`
	Build             any `json:"build"`
	DockerFile        any `json:"dockerFile"`
	DockerComposeFile any `json:"dockerComposeFile"`
}

// devcontainerFiles looks in the three places that the specification names, in its order.
func devcontainerFiles(root *os.Root) []string {
	files := []string{path.Join(devcontainerFolder, devcontainerName), "." + devcontainerName}
	if folder, err := root.OpenFile(devcontainerFolder, readNow, 0); err == nil {
		names, _ := folder.Readdirnames(maxEntries) // it may be no folder
		folder.Close()
		for _, name := range slices.Sorted(slices.Values(names)) {
			if info, err := root.Stat(path.Join(devcontainerFolder, name)); err == nil && info.IsDir() {
				files = append(files, path.Join(devcontainerFolder, name, devcontainerName))
			}
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		_, err := root.Lstat(file)
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	})
	return files[:min(len(files), maxDevcontainers)]
}

func suggestDevcontainer(root *os.Root, file string, found *api.SetupSuggestions) {
	name := visible.Text(file)
	passOver := func(format string, args ...any) {
		found.PassedOver = append(found.PassedOver, api.PassedOver{File: name, Reason: visible.Text(fmt.Sprintf(format, args...))})
	}
	config, err := readDevcontainer(root, file)
	if err != nil {
		passOver("It cannot be read: %.200s.", cause(err))
		return
	}
	image, _ := config.Image.(string)
	// In full, so that the person sees the registry, and no name reads as one of Podman's transports, such as dir:/etc.
	switch ref, err := reference.ParseNormalizedNamed(strings.TrimSpace(image)); {
	case err == nil:
		found.Images = append(found.Images, api.SuggestedImage{File: name, Image: ref.String()})
	case config.Image != nil:
		passOver("Its image, %.100s, is not the name of an image.", fmt.Sprint(config.Image))
	case config.Build != nil || config.DockerFile != nil || config.DockerComposeFile != nil:
		passOver("It builds its image from a Dockerfile or a Compose file, which Paddock does not do.")
	}
	if command, err := shellCommand(config.PostCreateCommand); err != nil {
		passOver("Its postCreateCommand %v.", err)
	} else if command != "" {
		found.Commands = append(found.Commands, api.SuggestedCommand{File: name, Command: command})
	}
}

func readDevcontainer(root *os.Root, name string) (config devcontainer, err error) {
	content, err := bounded.ReadFile(root, name, maxDevcontainer)
	if errors.Is(err, bounded.ErrTooLarge) {
		return config, fmt.Errorf("it is larger than %s", quantity.Size(maxDevcontainer))
	}
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	}
	if err != nil {
		return config, err
	}
	// A comment on the last line needs its line end.
	if content, err = hujson.Standardize(append(content, '\n')); err != nil {
		return config, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if json.Unmarshal(content, &config) != nil {
		return config, errors.New("it is not a JSON object")
	}
	return config, nil
}

// shellCommand reads a life-cycle command: a line for a shell, a list of arguments, or several of those by name.
func shellCommand(value any) (string, error) {
	var parts []string
	separator := " "
	switch value := value.(type) {
	case nil:
	case string:
		parts = []string{value}
	case []any:
		for _, argument := range value {
			text, isText := argument.(string)
			quoted, err := syntax.Quote(text, syntax.LangPOSIX)
			if !isText || err != nil {
				return "", errors.New("has an argument that is not plain text")
			}
			parts = append(parts, quoted)
		}
	case map[string]any:
		separator = "\n"
		for _, name := range slices.Sorted(maps.Keys(value)) {
			command, err := shellCommand(value[name])
			if err != nil {
				return "", err
			}
			if command != "" {
				parts = append(parts, "( "+command+" )") // each starts in the project's folder
			}
		}
	default:
		return "", errors.New("is not a command")
	}
	command, err := Command(strings.Join(parts, separator))
	if flat := strings.NewReplacer("\n", "", "\t", "").Replace(command); err != nil || visible.Text(flat) != flat {
		return "", errors.New("is too long, or holds characters that cannot be seen")
	}
	return command, nil
}

// cause leaves out the operation and the path.
func cause(err error) error {
	if failure, is := errors.AsType[*fs.PathError](err); is {
		return failure.Err
	}
	return err
}
