// Package spelling deals with disks on which one file answers to several names: those that ignore case or
// Unicode forms, drop a name's last dots, or keep short names. It asks the disk, and writes nothing to it.
package spelling

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// sample is how many of a folder's names are read in search of one with a letter.
const sample = 64

// Fold is the same for names that a disk which ignores case and Unicode forms takes for one.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // HFS+ passes over these
			return -1
		}
		return r
	}, name)
	return norm.NFD.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(visible))))
}

// otherCase changes only ASCII letters, on which all such disks agree.
func otherCase(name string) string {
	swapped := []byte(name)
	for i, letter := range swapped {
		if lower := letter | 0x20; 'a' <= lower && lower <= 'z' {
			swapped[i] ^= 0x20
		}
	}
	return string(swapped)
}

// variants are names that some disk takes for this one.
// APFS ignores Unicode forms even where it minds case, and K has one: the kelvin sign.
func variants(name string) []string {
	all := []string{
		otherCase(name), strings.ToUpper(name), strings.ToLower(name),
		norm.NFC.String(name), norm.NFD.String(name), strings.ReplaceAll(name, "K", "\u212a"), name + ".",
	}
	return slices.Compact(slices.DeleteFunc(all, func(variant string) bool { return variant == name }))
}

func exists(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

// list returns up to that many of a folder's names, or all for -1.
func list(folder string, most int) []string {
	opened, err := os.Open(folder + string(filepath.Separator)) // with the slash, a pipe is refused
	if err != nil {
		return nil
	}
	defer opened.Close()
	names, _ := opened.Readdirnames(most) // what it could read will do
	return names
}

// leadsTo reports whether a variant is an entry's other name, and no entry of its own. Inode numbers
// cannot tell, since some drivers give each spelling its own.
func leadsTo(folder, variant, name string) bool {
	if !exists(folder, variant) || !exists(folder, name) {
		return false
	}
	names := list(folder, -1)
	return !slices.Contains(names, variant) || !slices.Contains(names, name)
}

// IgnoresCase reports whether a folder's entries have other spellings, on a computer with that operating system.
// On Windows they always may: even a folder that minds case can have short names, such as ENV~1.
func IgnoresCase(goos, folder string) bool {
	if goos == "windows" {
		return true
	}
	for _, name := range list(folder, sample) {
		if variant := otherCase(name); variant != name {
			return leadsTo(folder, variant, name)
		}
	}
	name := filepath.Base(folder) // it has no entry to try
	return otherCase(name) != name && leadsTo(filepath.Dir(folder), otherCase(name), name)
}

// Finder finds other spellings of the paths in one folder. It remembers what it has seen, so it is for one use.
type Finder struct {
	folder      string
	ignoresCase bool
	others      map[string]string // by relative path; empty if there is none
}

// NewFinder returns one for a folder of a computer with that operating system.
func NewFinder(goos, folder string) *Finder {
	return &Finder{folder: folder, ignoresCase: IgnoresCase(goos, folder), others: map[string]string{}}
}

// Other returns another spelling of a relative path, or "" if it has none. Each step counts, since
// a single folder can be set to ignore case, and another disk can be mounted on the way.
func (f *Finder) Other(relative string) string {
	if f.ignoresCase {
		return otherCase(relative) // for one without letters, that stands for its short name
	}
	other, met := f.others[relative]
	if met || relative == "." {
		return other
	}
	above, name := filepath.Dir(relative), filepath.Base(relative)
	if other = f.Other(above); other != "" {
		other = filepath.Join(other, name)
	} else if variant := otherName(filepath.Join(f.folder, above), name); variant != "" {
		other = filepath.Join(above, variant)
	}
	f.others[relative] = other
	return other
}

func otherName(folder, name string) string {
	for _, variant := range variants(name) {
		if leadsTo(folder, variant, name) {
			return variant
		}
	}
	return ""
}

// OnDisk spells a clean, full path as its folders list it. What does not exist stays as it is.
func OnDisk(path string) string {
	above, name := filepath.Dir(path), filepath.Base(path)
	if above == path {
		return path
	}
	if above = OnDisk(above); otherName(above, name) != "" {
		names, folded := list(above, -1), Fold(strings.TrimRight(name, "."))
		if at := slices.IndexFunc(names, func(listed string) bool { return Fold(listed) == folded }); at >= 0 && !slices.Contains(names, name) {
			name = names[at]
		}
	}
	return filepath.Join(above, name)
}
