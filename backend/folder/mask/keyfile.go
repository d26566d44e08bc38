package mask

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/internal/filetype"
	"paddock/backend/network/secret"
)

const (
	// A file that is larger, or has more secrets, gets no stand-in.
	maxFile    = secret.MaxEnvFile
	maxSecrets = 2000
	// A shorter value could be any text.
	minTelling = 8
)

var (
	keyMarker      = pattern(`PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-|OpenVPN Static key|^\s*[A-Za-z0-9+/_=-]{32,}\s*$`)
	gitConfig      = pattern(`(?mi)^\s*\[(core\]|(remote|url|http|credential|submodule)[ \]])`)
	ownPlaceholder = pattern(`_[0-9a-f]{6}(_unused)?(_\d+)?-end`)
	notInName      = pattern(`\W+`)
)

// File is a file that may hold keys, as it was read.
type File struct {
	path    string
	info    fs.FileInfo
	content []byte
	// opaque is a secret from its start to its end, and so has no stand-in.
	opaque      bool
	isGitConfig bool
	text        string
	secrets     []span
	variables   []secret.Variable
}

// read reads a regular file in a folder, as one of that name. The agent can put symlinks on the way, so it follows none.
func read(folder, path, name string) (*File, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	relative := share.RelativeTo(api.Folder{Path: folder}, path)
	info, err := root.Lstat(relative)
	if err != nil {
		return nil, err
	}
	if !filetype.IsRegular(info) || share.RealPath(path) != filepath.Join(share.RealPath(folder), relative) {
		return nil, fs.ErrNotExist
	}
	opened, err := root.OpenFile(relative, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrPermission) { // but not for root inside
		return &File{path: path, info: info, opaque: formatOf(name) != toolConfig}, nil
	} else if err != nil {
		return nil, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, maxFile+1))
	if err != nil {
		return nil, err
	}
	file := Parse(path, name, content)
	file.info = info
	return file, nil
}

// Parse searches the content of the file at path, as one of that name.
func Parse(path, name string, content []byte) *File {
	file, f := &File{path: path, content: content}, formatOf(name)
	decoded, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), content)
	file.text = string(decoded)
	isText := err == nil && !strings.Contains(file.text, "\x00")
	file.isGitConfig = f == toolConfig && gitConfig().MatchString(file.text)
	switch {
	case f == ordinary || len(content) == 0:
	case f == keyStore:
		file.opaque = true
	case f == privateKey:
		file.opaque = keyMarker().Match(content) || !isText && content[0] == 0x30 // DER
	case f == toolConfig && (!isText ||
		!file.isGitConfig && !strings.Contains(file.text, `"auths"`) && !strings.Contains(file.text, "kind: Config")):
	case !isText:
		file.opaque = f == dotenv // an editor's swap file
	default:
		file.secrets, file.variables = findSecrets(file.text, f)
		file.opaque = len(content) > maxFile && (f == dotenv || len(file.secrets) > 0) || len(file.secrets) > maxSecrets
	}
	return file
}

// HoldsKeys reports whether there is any secret in it.
func (f *File) HoldsKeys() bool { return f.opaque || len(f.secrets) > 0 }

// HasStandIn is false for a file of which nothing can be shown.
func (f *File) HasStandIn() bool { return !f.opaque }

// values are its secrets.
func (f *File) values() (values []string) {
	if f.opaque && f.content == nil {
		return []string{fmt.Sprint("unreadable ", f.info.Size(), f.info.ModTime().UnixNano())}
	} else if f.opaque {
		return []string{string(f.content)}
	}
	for _, found := range f.secrets {
		values = append(values, found.value)
	}
	return values
}

// sharesSecret reports whether it holds any secret of the other.
func (f *File) sharesSecret(other *File) bool {
	return slices.ContainsFunc(other.values(), func(value string) bool {
		return len(value) >= minTelling && bytes.Contains(f.content, []byte(value))
	})
}

// variableNames names each secret's placeholder. The suffix keeps it apart from other files', and from stored keys'.
func (f *File) variableNames(suffix string) (names []string) {
	taken := map[string]int{}
	for _, found := range f.secrets {
		name := cmp.Or(strings.Trim(notInName().ReplaceAllString(found.name, "_"), "_"), "key")
		if name = name[:min(len(name), 100)] + suffix; found.commented {
			name += "_unused"
		}
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprint(name, "_", taken[name])
		}
		names = append(names, name)
	}
	return names
}

func (f *File) suffix() string { return fmt.Sprintf("_%.3x", sha256.Sum256([]byte(f.path))) }

// IsStandIn reports whether a text has a placeholder that only StandIn writes.
func IsStandIn(text string) bool {
	return secret.HoldsPlaceholder(text) && ownPlaceholder().MatchString(text)
}

// StandIn is the file with a placeholder for each secret.
func (f *File) StandIn() []byte { return f.render(f.suffix(), nil) }

// RemoteStandIn is a StandIn for a server, where a placeholder stands for the server's own key in that variable.
func (f *File) RemoteStandIn() []byte { return f.render("", nil) }

// render leaves the values that are known as they are. known may be nil.
func (f *File) render(suffix string, known func(value string) bool) []byte {
	var text strings.Builder
	var repeats []string
	reached := 0
	for i, name := range f.variableNames(suffix) {
		found := f.secrets[i]
		if known != nil && known(found.value) {
			continue
		}
		text.WriteString(f.text[reached:found.start] + secret.Placeholder(name))
		if reached = found.end; len(found.value) >= minTelling && strings.ContainsAny(found.value, "0123456789") {
			repeats = append(repeats, found.value, secret.Placeholder(name))
		}
	}
	// A secret may stand a second time, where nothing marks it as one.
	return []byte(strings.NewReplacer(repeats...).Replace(text.String() + f.text[reached:]))
}

// relayKeys are its secrets that the relay may put in place of their placeholders, with the hosts of each.
func (f *File) relayKeys(hostsOf func(name, value, host string, file []secret.Variable) []string) (keys []secret.Secret) {
	if f.opaque {
		return nil
	}
	for i, name := range f.variableNames(f.suffix()) {
		found := f.secrets[i]
		if hosts := hostsOf(found.name, found.value, found.host, f.variables); len(hosts) > 0 && !found.commented {
			keys = append(keys, secret.Secret{Secret: api.Secret{ID: filepath.Base(f.path), Env: name, Hosts: hosts}, Value: found.value})
		}
	}
	return keys
}

// At is the same content as the file at another path.
func (f *File) At(path string) *File {
	moved := *f
	moved.path = path
	return &moved
}

// Mode is its permissions, if it was read from a folder.
func (f *File) Mode() fs.FileMode { return f.info.Mode().Perm() }

// HasSecretsOf reports whether it holds every secret of the other.
func (f *File) HasSecretsOf(other *File) bool {
	own := f.values()
	return !slices.ContainsFunc(other.values(), func(value string) bool { return !slices.Contains(own, value) })
}
