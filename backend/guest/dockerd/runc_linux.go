package dockerd

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// Every container has these. Under /dev they leave no trace in an image that is built.
const (
	givenBundle    = "/dev/paddock/ca.pem"
	givenJavaStore = "/dev/paddock/cacerts"
	givenGuest     = "/dev/paddock/guest"
)

// trustVariables make everyday programs trust the relay, which opens the connections that get a key.
func trustVariables() []string {
	entries := []string{"NODE_EXTRA_CA_CERTS=" + givenBundle}
	for _, name := range link.BundleVariables {
		entries = append(entries, name+"="+givenBundle)
	}
	for _, name := range link.JavaVariables {
		entries = append(entries, name+"="+link.JavaOption+givenJavaStore)
	}
	return entries
}

// object is a part of a runtime's configuration. No struct would keep the fields of a later version.
type object = map[string]any

// runc fits a container to what the sandbox allows, and becomes the real runc.
// It guards nothing: the kernel would refuse what it takes out.
func runc(args []string) error {
	program, err := installed("runc")
	if err != nil {
		return err
	}
	if at := slices.Index(args, "--bundle"); at >= 0 {
		err = rewrite(filepath.Join(option(args, "--bundle"), "config.json"), fitContainer)
		args = slices.Insert(args, at, "--no-new-keyring")
	} else if file := option(args, "--process"); file != "" {
		err = rewrite(file, fitProcess)
	}
	if err != nil {
		return err
	}
	return unix.Exec(program, append([]string{program}, args...), os.Environ())
}

func rewrite(path string, fit func(object)) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber() // limits and seccomp's masks take all 64 bits
	var config object
	if err := decoder.Decode(&config); err != nil {
		return err
	}
	fit(config)
	if content, err = json.Marshal(config); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

func fitContainer(config object) {
	process, _ := config["process"].(object)
	fitProcess(process)
	if linux, ok := config["linux"].(object); ok {
		// All stay in the sandbox's cgroup, under its caps. And /proc is read-only.
		for _, name := range []string{"resources", "cgroupsPath", "sysctl"} {
			delete(linux, name)
		}
		namespaces, _ := linux["namespaces"].([]any)
		linux["namespaces"] = slices.DeleteFunc(namespaces, func(namespace any) bool { return field(namespace, "type") == "cgroup" })
	}
	mounts, _ := config["mounts"].([]any)
	mounts = slices.DeleteFunc(mounts, func(mount any) bool { return strings.HasPrefix(field(mount, "type"), "cgroup") })
	for _, mount := range mounts {
		if mount, ok := mount.(object); ok {
			fitMount(mount)
		}
	}
	config["mounts"] = append(mounts, bind(link.CABundle, givenBundle), bind(link.JavaStore, givenJavaStore), bind(link.GuestPath, givenGuest))
}

func bind(source, destination string) object {
	return object{"type": "bind", "source": source, "destination": destination, "options": []any{"rbind"}}
}

func fitMount(mount object) {
	options, _ := mount["options"].([]any)
	switch mount["type"] {
	case "proc":
		mount["options"] = append(options, "ro")
	case "sysfs": // the sandbox's is partly masked, so the kernel gives no new one
		mount["type"], mount["source"], mount["options"] = "bind", "/sys", []any{"rbind"}
	default:
		// So a file that is hidden later is hidden here too.
		if at := slices.Index(options, any("rprivate")); at >= 0 {
			options[at] = "rslave"
		}
	}
}

func fitProcess(process object) {
	if process == nil {
		return
	}
	delete(process, "oomScoreAdj") // it inherits the one that spares the guest
	env, _ := process["env"].([]any)
	for _, variable := range trustVariables() {
		name, _, _ := strings.Cut(variable, "=")
		if !slices.ContainsFunc(env, func(entry any) bool { text, _ := entry.(string); return strings.HasPrefix(text, name+"=") }) {
			env = append(env, variable)
		}
	}
	process["env"] = env
}

func field(value any, name string) string {
	parent, _ := value.(object)
	text, _ := parent[name].(string)
	return text
}
