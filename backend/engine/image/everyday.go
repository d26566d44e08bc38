package image

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"paddock/assets/addons"
	"paddock/backend/agent"
	"paddock/backend/store"
)

// PackagesVariable names other Debian packages for the base than the everyday ones. It may be empty.
const PackagesVariable = "PADDOCK_BASE_PACKAGES"

const everyday = "build-essential pkgconf python3-pip python3-venv python3-dev python-is-python3 " +
	"ripgrep jq gh git-lfs openssh-client tzdata less nano file patch rsync sqlite3 unzip zip xz-utils wget procps psmisc lsof"

var packageName = regexp.MustCompile(`^[a-z0-9][a-z0-9.+-]+$`)

func everydayPackages() []string {
	list, set := os.LookupEnv(PackagesVariable)
	if !set {
		list = everyday
	}
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	return slices.DeleteFunc(names, func(name string) bool { return !packageName.MatchString(name) })
}

// packagesStep installs those that an image lacks. One that may fail only says what it could not do.
func packagesStep(title string, packages []string, mayFail bool) agent.Step {
	run := fmt.Sprintf("packages='%s'\n%s", strings.Join(packages, " "), addons.Script("packages.sh"))
	if mayFail {
		run = "(\n" + run + "\n)\n[ $? = 0 ] || echo 'Not all of them could be installed, and the image goes on without those.'"
	}
	return agent.Step{Title: title, Run: run}
}

// everydaySteps do not fail on a base that the person chose, whose distribution may be another, or out of reach.
func everydaySteps(base string) []agent.Step {
	if packages := everydayPackages(); len(packages) > 0 {
		return []agent.Step{packagesStep("Install the everyday tools", packages, base != store.DefaultBaseImage)}
	}
	return nil
}

func agentSteps(base string, definition agent.Definition) []agent.Step {
	return append(everydaySteps(base), definition.Install...)
}
