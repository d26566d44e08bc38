package doctor

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

const backupSuffix = ".before-paddock"

type setting struct{ key, value string }

func (s setting) String() string { return s.key + " = " + strconv.Quote(s.value) }

// configure is the step that changes one table of a TOML file of Podman's, and keeps the file as it first was.
func configure(file, table string, settings []setting) step {
	says := fmt.Sprintf("In %s, under [%s], set:", file, table)
	for _, one := range settings {
		says += "\n  " + one.String()
	}
	return step{title: "Change " + filepath.Base(file), says: says, do: func(_ context.Context, log io.Writer) error {
		target := file
		if linked, err := filepath.EvalSymlinks(file); err == nil {
			target = linked
		}
		before, err := os.ReadFile(target)
		if err != nil && !os.IsNotExist(err) {
			return err
		}
		after, err := setInTable(string(before), table, settings)
		if err != nil {
			return api.Errorf(api.CodeConflict, "%s was left as it is, since Paddock cannot change it safely: %v.", file, err).
				Then("Make the change by hand.")
		}
		if _, err := os.Lstat(file + backupSuffix); len(before) > 0 && os.IsNotExist(err) {
			if err := replaceFile(file+backupSuffix, string(before), target); err != nil {
				return err
			}
			fmt.Fprintln(log, "The old file is kept as", file+backupSuffix)
		}
		return replaceFile(target, after, target)
	}}
}

// replaceFile writes a whole file or none, with the mode of the file like.
func replaceFile(file, content, like string) error {
	mode := os.FileMode(0o644)
	if info, err := os.Stat(like); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(file, []byte(content), mode)
}

// setInTable edits lines, so that comments and order are kept, and has a parser check the result.
func setInTable(content, table string, settings []setting) (string, error) {
	ending := "\n"
	if strings.Contains(content, "\r\n") {
		ending = "\r\n"
	}
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	header := slices.IndexFunc(lines, regexp.MustCompile(`^\s*\[\s*`+table+`\s*\]`).MatchString)
	if header < 0 {
		header, lines = len(lines), append(lines, "["+table+"]")
	}
	for _, one := range slices.Backward(settings) {
		rest := lines[header+1:]
		if next := slices.IndexFunc(rest, regexp.MustCompile(`^\s*\[`).MatchString); next >= 0 {
			rest = rest[:next]
		}
		if at := slices.IndexFunc(rest, regexp.MustCompile(`^\s*`+one.key+`\s*=`).MatchString); at >= 0 {
			rest[at] = one.String()
		} else {
			lines = slices.Insert(lines, header+1, one.String())
		}
	}
	edited := strings.Join(lines, ending) + ending
	var parsed map[string]any
	if _, err := toml.Decode(edited, &parsed); err != nil {
		return "", err
	}
	values, _ := parsed[table].(map[string]any)
	for _, one := range settings {
		if values[one.key] != one.value {
			return "", fmt.Errorf("%s would not be set", one.key)
		}
	}
	return edited, nil
}
