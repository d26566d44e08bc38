package image

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/egress"
	"paddock/backend/link"
	"paddock/backend/store"
)

// askImage prints npm's registry on its first line, and then apt's. It leaves
// the working directory first, so that no shared folder has a say. It fails if npm
// is there and gives no answer, as under a small memory cap.
const askImage = `cd /; unset npm_config_registry NPM_CONFIG_REGISTRY
npm=$(npm config get registry --logs-max=0 --cache=/dev/null 2>/dev/null); status=$?
echo "$npm"
apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null | sort -u
[ $status = 0 ] || [ $status = 127 ]`

var computerRegistry = sync.OnceValue(func() string {
	return strings.TrimSpace(ask(context.Background(), "npm", "config", "get", "registry"))
})

// ask returns what a program of this computer prints, or "" if it fails.
func ask(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/" // outside any project
	output, _ := cmd.Output()
	return string(output)
}

// Packages finds the registries that the computer's and the image's package
// managers use. No agent may have run in the session's container yet.
func (m *Manager) Packages(ctx context.Context, session *link.Session, imageID string) (store.Packages, error) {
	key := "registries:" + imageID
	var registries []string
	if err := m.Store.Get(key, &registries); err != nil {
		return store.Packages{}, err
	}
	if registries == nil {
		go computerRegistry()
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		var output shortText
		code, err := session.Script(ctx, link.Run{Argv: []string{"sh", "-c", askImage}}, &output)
		if api.HasCode(err, api.CodeNotFound) {
			err = api.Errorf(api.CodeInvalid, "This image has no `sh`.").Then("Use a Linux image with a shell.")
		}
		registries = strings.Split(output.String(), "\n")
		if err == nil && code == 0 { // half an answer must not hold for the image's later sandboxes
			err = m.Store.Set(key, registries)
		}
		if err != nil {
			return store.Packages{}, err
		}
	}
	return merge(registries, computerRegistry()), nil
}

// merge joins the image's registries, npm's first, with the computer's npm registry, which wins.
func merge(image []string, computer string) store.Packages {
	var packages store.Packages
	for _, registry := range image {
		// An image has no say about this computer's own ports.
		if target, _, err := egress.ParseURL(registry); err == nil && !onComputer(target.Host) {
			packages.Hosts = append(packages.Hosts, target.String())
		}
	}
	if target, inside, err := egress.ParseURL(computer); err == nil && (computer != image[0] || onComputer(target.Host)) {
		packages.Hosts = append(packages.Hosts, target.String())
		packages.Env = []string{"npm_config_registry=" + inside.String()}
	}
	slices.Sort(packages.Hosts)
	packages.Hosts = slices.Compact(packages.Hosts)
	return packages
}

func onComputer(host string) bool {
	ip := net.ParseIP(host)
	return host == egress.ComputerHost || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// shortText collects a guest's answer, which is not trusted to be short.
type shortText struct{ strings.Builder }

func (s *shortText) Write(text []byte) (int, error) {
	if s.Len()+len(text) > 64<<10 {
		return 0, errors.New("the image lists too many package registries")
	}
	return s.Builder.Write(text)
}
