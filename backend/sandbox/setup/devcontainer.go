package setup

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/engine/dockerfile"
	"paddock/backend/internal/bounded"
	"paddock/backend/sandbox"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

const (
	devcontainerFolder = ".devcontainer"
	devcontainerName   = "devcontainer.json"
	maxDevcontainer    = 128 << 10
	maxDockerfile      = 64 << 10
	// How many entries of .devcontainer are looked at, and how many files are read.
	maxEntries, maxDevcontainers = 1000, 10
	// A FIFO that took a file's place would otherwise wait for a writer.
	readNow = os.O_RDONLY | syscall.O_NONBLOCK
)

// createCommands are in the order in which they run.
var createCommands = []string{"onCreateCommand", "updateContentCommand", "postCreateCommand"}

// Devcontainer is a devcontainer.json, as far as Paddock uses it.
type Devcontainer struct {
	api.Devcontainer
	// Build is nil if it has no image that can be used. One that only names an image is a Dockerfile of one line.
	Build *dockerfile.File
	// Context is the folder that the build copies from.
	Context string

	// fields are those that are not used yet, and passedOver says why some cannot be.
	fields     map[string]any
	passedOver []string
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
	d, err := readDevcontainer(root, file, runtime.GOARCH)
	if err != nil {
		d.passOver("It cannot be read: %.200s.", cause(err))
	}
	for _, reason := range d.passedOver {
		found.PassedOver = append(found.PassedOver, api.PassedOver{File: name, Reason: reason})
	}
	if d.Image != "" && d.Dockerfile == "" {
		found.Images = append(found.Images, api.SuggestedImage{File: name, Image: d.Image})
	}
	if d.Command != "" {
		found.Commands = append(found.Commands, api.SuggestedCommand{File: name, Command: d.Command})
	}
	if d.Image != "" || d.Command != "" || d.Env != nil {
		found.Devcontainers = append(found.Devcontainers, d.Devcontainer)
	} else if d.Unused != nil && d.passedOver == nil {
		reason := "Paddock does not use " + strings.Join(d.Unused, ", ") + "."
		found.PassedOver = append(found.PassedOver, api.PassedOver{File: name, Reason: reason})
	}
}

// ChosenDevcontainer reads the one that a person has agreed to, for an engine with that architecture.
func ChosenDevcontainer(root *os.Root, choice api.DevcontainerChoice, arch string) (*Devcontainer, error) {
	if !slices.Contains(devcontainerFiles(root), choice.File) {
		return nil, api.Errorf(api.CodeNotFound, "The folder has no devcontainer at %.200q.", choice.File).
			Then("See those that it has with `paddock project-setup suggest`.")
	}
	d, err := readDevcontainer(root, choice.File, arch)
	if err != nil || d.Digest != choice.Digest {
		return nil, api.Errorf(api.CodeConflict, "%s or its Dockerfile has changed since it was shown.", visible.Text(choice.File)).
			Then("Look at it again, and then make the sandbox.")
	}
	return d, nil
}

// Fill gives a new sandbox the commands and variables that its request left out.
// image has the variables of its image, and set its Dockerfile's.
func (d *Devcontainer) Fill(record *store.Sandbox, workdir string, image, set map[string]string) (err error) {
	known, env := map[string]string{}, map[string]string{}
	maps.Copy(known, image)
	maps.Copy(known, set)
	maps.Copy(env, set)
	for name, value := range d.Env {
		env[name] = fillVariables(value, workdir, known)
	}
	maps.Copy(env, record.Env)
	if err := sandbox.CheckEnv(env); err != nil {
		return err
	}
	if record.Env = env; record.Setup.Command == "" {
		record.Setup, err = queued(d.Command, true)
	}
	return err
}

func (d *Devcontainer) passOver(format string, args ...any) {
	d.passedOver = append(d.passedOver, visible.Text(fmt.Sprintf(format, args...)))
}

// take returns a field, which then counts as used.
func take(fields map[string]any, name string) any {
	defer delete(fields, name)
	return fields[name]
}

func readDevcontainer(root *os.Root, file, arch string) (*Devcontainer, error) {
	d := &Devcontainer{}
	content, err := readText(root, file, maxDevcontainer)
	if err != nil {
		return d, err
	}
	// A comment on the last line needs its line end.
	plain, err := hujson.Standardize([]byte(content + "\n"))
	if err != nil {
		return d, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if json.Unmarshal(plain, &d.fields) != nil {
		return d, errors.New("it is not a JSON object")
	}
	d.File = file
	recipe := d.readImage(root, arch)
	d.readCommands()
	d.readEnv()
	delete(d.fields, "name")
	delete(d.fields, "$schema")
	d.Unused = append(slices.Sorted(maps.Keys(d.fields)), d.Unused...)
	for i, name := range d.Unused {
		d.Unused[i] = visible.Text(fmt.Sprintf("%.100s", name))
	}
	d.Unused = slices.Compact(d.Unused)
	d.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", content, recipe)))
	return d, nil
}

func readText(root *os.Root, name string, limit int64) (string, error) {
	content, err := bounded.ReadFile(root, name, limit)
	if errors.Is(err, bounded.ErrTooLarge) {
		return "", fmt.Errorf("it is larger than %s", quantity.Size(limit))
	}
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n"), err
}

// readImage returns the text of the Dockerfile.
func (d *Devcontainer) readImage(root *os.Root, arch string) (recipe string) {
	build, _ := d.fields["build"].(map[string]any)
	switch {
	case build["dockerfile"] != nil || d.fields["dockerFile"] != nil:
		return d.readDockerfile(root, arch, build)
	case d.fields["image"] != nil:
		image, _ := d.fields["image"].(string)
		name, err := dockerfile.FullName(image)
		if err == nil {
			d.Build, err = dockerfile.Parse("FROM "+name, "", arch, nil)
		}
		if err != nil {
			d.passOver("Its image, %.100s, is not the name of an image.", fmt.Sprint(d.fields["image"]))
			break
		}
		delete(d.fields, "image")
		d.Image, d.Context = name, "."
	case d.fields["dockerComposeFile"] != nil:
		d.passOver("It takes its image from a Compose file, which Paddock does not read.")
	}
	return ""
}

func (d *Devcontainer) readDockerfile(root *os.Root, arch string, build map[string]any) (recipe string) {
	beside := func(values ...any) string {
		name, _ := values[max(0, slices.IndexFunc(values, func(value any) bool { return value != nil }))].(string)
		if below, is := strings.CutPrefix(name, "${localWorkspaceFolder}"); is {
			return path.Join(".", below)
		}
		return path.Join(path.Dir(d.File), name)
	}
	file, context := beside(take(build, "dockerfile"), d.fields["dockerFile"]), beside(take(build, "context"), d.fields["context"])
	target, _ := take(build, "target").(string)
	recipe, err := readText(root, file, maxDockerfile)
	if err == nil && !filepath.IsLocal(context) {
		err = errors.New("its context lies outside the shared folder")
	}
	if err == nil && !seen(recipe) {
		err = errors.New("it holds characters that cannot be seen")
	}
	args := d.texts("build.args", take(build, "args"))
	if err == nil {
		d.Build, err = dockerfile.Parse(recipe, target, arch, args)
	}
	if err != nil {
		d.passOver("Its Dockerfile, %.100s, cannot be built: %.300s.", file, cause(err))
		return recipe
	}
	d.Image, d.Dockerfile, d.Context = d.Build.Image, visible.Text(file), context
	for _, name := range slices.Sorted(maps.Keys(args)) {
		d.Steps = append(d.Steps, "# --build-arg "+name+"="+args[name])
	}
	d.Steps = append(d.Steps, d.Build.Lines...)
	for _, name := range slices.Sorted(maps.Keys(build)) {
		d.Unused = append(d.Unused, "build."+name)
	}
	for _, instruction := range d.Build.Unused {
		d.Unused = append(d.Unused, "the Dockerfile's "+instruction)
	}
	for _, name := range []string{"build", "dockerFile", "context"} {
		delete(d.fields, name)
	}
	return recipe
}

func (d *Devcontainer) readEnv() {
	for _, field := range []string{"containerEnv", "remoteEnv"} {
		for name, value := range d.texts(field, take(d.fields, field)) {
			if d.Env == nil {
				d.Env = map[string]string{}
			}
			d.Env[name] = value
		}
	}
}

// texts reads a field that maps names to values. It leaves out, and names, those that need a variable of the computer's.
func (d *Devcontainer) texts(field string, value any) map[string]string {
	table, isTable := value.(map[string]any)
	if !isTable && value != nil {
		d.Unused = append(d.Unused, field)
	}
	texts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		text, isText := table[name].(string)
		text, whole := withoutLocalEnv(text)
		if isText && whole && seen(name+text) && sandbox.CheckEnv(map[string]string{name: text}) == nil {
			texts[name] = text
		} else {
			d.Unused = append(d.Unused, field+"."+name)
		}
	}
	return texts
}

// seen is true of a text that a person who is shown it sees whole.
func seen(text string) bool {
	flat := strings.NewReplacer("\n", "", "\t", "").Replace(text)
	return visible.Text(flat) == flat
}

// cause leaves out the operation and the path.
func cause(err error) error {
	if failure, is := errors.AsType[*fs.PathError](err); is {
		return failure.Err
	}
	return err
}
