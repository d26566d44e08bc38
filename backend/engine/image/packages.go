package image

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/internal/bounded"
	"paddock/backend/link"
	"paddock/backend/network/relay"
	"paddock/backend/store"
)

// askImage prints npm's registry on its first line, and then the others'. It leaves
// the working directory first, so that no shared folder has a say. It fails if npm
// is there and gives no answer, as under a small memory cap.
const askImage = `cd /; unset npm_config_registry NPM_CONFIG_REGISTRY
npm=$(npm config get registry --logs-max=0 --cache=/dev/null 2>/dev/null); status=$?
echo "$npm"
apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null | sort -u
exec 2>/dev/null </dev/null
python3 -I -c 'from pip._internal.models.index import PyPI as p; print(p.simple_url); print("https://" + p.file_storage_domain)'
{ python3 -I -m pip config list | grep index-url
  COREPACK_ENABLE_NETWORK=0 yarn config get registry
  COREPACK_ENABLE_NETWORK=0 yarn config get npmRegistryServer
  cat /opt/toolchains/registries
  GOTOOLCHAIN=local go env GOPROXY GOSUMDB | sed '2s|^\([^ +]*\.[^ +]*\).*|https://\1|'
  gem sources
  grep -v '^#' /etc/apk/repositories
} | grep -oE 'https?://[][A-Za-z0-9.:_@%-]+'
[ $status = 0 ] || [ $status = 127 ]`

func registriesKey(imageID string) string { return "registries:" + imageID }

// Packages finds the registries that the computer's and the image's package
// managers use. No agent may have run in the session's container yet.
func (m *Manager) Packages(ctx context.Context, session *link.Session, imageID string) (store.Packages, error) {
	registries, err := m.registries(ctx, session, imageID)
	if err != nil {
		return store.Packages{}, err
	}
	return merge(registries, computerMirrors()), nil
}

// registries asks each image once.
func (m *Manager) registries(ctx context.Context, session *link.Session, imageID string) (registries []string, err error) {
	if err := m.Store.Get(registriesKey(imageID), &registries); err != nil || registries != nil {
		return registries, err
	}
	go computerMirrors()
	output, whole, err := askSandbox(ctx, session, askImage, nil)
	if registries = strings.Split(output, "\n"); whole { // half an answer must not hold for the image's later sandboxes
		err = m.Store.Set(registriesKey(imageID), registries)
	}
	return registries, err
}

// askSandbox returns what a script prints, and whether it succeeded.
func askSandbox(ctx context.Context, session *link.Session, script string, env []string) (output string, whole bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var printed strings.Builder
	limited := bounded.Writer(&printed, 64<<10, errors.New("the image says too much about itself"))
	code, err := session.Script(ctx, link.Run{Argv: []string{"sh", "-c", script}, Env: env}, limited)
	if api.HasCode(err, api.CodeNotFound) {
		err = api.Errorf(api.CodeInvalid, "This image has no `sh`.").Then("Use a Linux image with a shell.")
	}
	return printed.String(), err == nil && code == 0, err
}

// askOnce is askSandbox in a throw-away sandbox of an image, whose answer is kept. The image's registries are known afterwards.
func (m *Manager) askOnce(ctx context.Context, eng engine.Engine, imageID, script string, env []string) (string, error) {
	key := fmt.Sprintf("answer:%s:%.8x", imageID, sha256.Sum256(fmt.Appendf(nil, "%q %q", script, env)))
	var answer *string
	if err := m.Store.Get(key, &answer); err != nil {
		return "", err
	} else if answer != nil {
		return *answer, nil
	}
	info, err := eng.Info(ctx)
	if err != nil {
		return "", err
	}
	var output string
	err = m.Loader.WithThrowaway(ctx, eng, info.Arch, launch.Task{Image: imageID}, func(throwaway launch.Throwaway) (err error) {
		if _, err := m.registries(ctx, throwaway.Session, imageID); err != nil {
			return err
		}
		var whole bool
		if output, whole, err = askSandbox(ctx, throwaway.Session, script, env); whole {
			err = m.Store.Set(key, output)
		}
		return err
	})
	return output, err
}

// merge joins the image's registries, npm's first, with the computer's mirrors, which win.
func merge(image []string, computer mirrors) store.Packages {
	var packages store.Packages
	for _, registry := range image {
		// An image has no say about this computer's own ports, by any name: the hosts file often gives the loopback the computer's own.
		target, _, err := relay.ParseURL(registry)
		if err == nil && !onComputer(target.Host) && !relay.LeadsInward(context.Background(), target.String()) {
			packages.Hosts = append(packages.Hosts, target.String())
		}
	}
	var plain []string // the hosts that have no TLS
	// use allows the addresses, and names them to a package manager as the sandbox must write them.
	use := func(variable, separator string, addresses ...string) {
		var listed []string
		for _, address := range addresses {
			if target, inside, err := relay.ParseURL(address); err == nil {
				packages.Hosts, listed = append(packages.Hosts, target.String()), append(listed, inside.String())
				if inside.Scheme == "http" {
					plain = append(plain, inside.Host)
				}
			} else if address == "direct" {
				listed = append(listed, address)
			}
		}
		if listed != nil {
			packages.Env = append(packages.Env, variable+"="+strings.Join(listed, separator))
		}
	}
	use("PIP_INDEX_URL", " ", computer.pip)
	use("PIP_EXTRA_INDEX_URL", " ", computer.pipExtra...)
	if plain != nil {
		packages.Env = append(packages.Env, "PIP_TRUSTED_HOST="+strings.Join(plain, " "))
	}
	use("GOPROXY", ",", strings.FieldsFunc(computer.goProxy, func(r rune) bool { return r == ',' || r == '|' })...)
	if target, _, _ := relay.ParseURL(computer.npm); computer.npm != image[0] || onComputer(target.Host) {
		use("npm_config_registry", "", computer.npm)
	}
	slices.Sort(packages.Hosts)
	packages.Hosts = slices.Compact(packages.Hosts)
	return packages
}

func onComputer(host string) bool {
	ip := net.ParseIP(host)
	return host == relay.ComputerHost || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}
