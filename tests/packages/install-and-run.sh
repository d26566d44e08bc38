#!/bin/bash
# Installs the .deb, the tarball and a clone of this repository in turn, and does the main job with each
# as a new user. It needs root, and removes the user and all that it installed: install-and-run.sh DIST
set -euo pipefail

dist=$(realpath "$1")
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
user=paddock-package-test

fail() { echo "FAILED: $*" >&2 && exit 1; }
step() { printf '\n== %s\n' "$*"; }

[ "$(id -u)" = 0 ] || fail "this installs a package and adds a user, so it needs root"
! dpkg -s paddock &>/dev/null || fail "the paddock package is installed here, and this would remove it"
! id $user &>/dev/null || fail "the user $user exists already"

work=$(mktemp -d /var/tmp/pdk-XXXX)
chmod 755 "$work"
home=$work/home
useradd --home-dir "$home" $user
cd "$work"

clean_up() {
	set +e
	as paddock quit &>/dev/null
	as podman rm --all --force --time 0 &>/dev/null
	end_processes
	if dpkg -s paddock &>/dev/null; then dpkg --purge paddock; fi
	userdel $user
	rm -rf "$work"
}
trap clean_up EXIT

# The user is this script's own, so all of its processes are.
end_processes() {
	for pid in $(pgrep -u $user); do kill -KILL "$pid" 2>/dev/null || true; done
	while pgrep -u $user -r D,R,S >/dev/null; do sleep 0.1; done
}

# as runs a command as the user, who inherits nothing but the way to fetch packages.
inherited=("npm_config_registry=$(npm config get registry)")
for name in SSL_CERT_FILE NODE_EXTRA_CA_CERTS http_proxy https_proxy no_proxy; do
	[ -z "${!name:-}" ] || inherited+=("$name=${!name}")
done
path=/usr/bin:/bin
as() {
	setpriv --reuid $user --regid $user --init-groups env -i -C "$home" "${inherited[@]}" LANG=C.UTF-8 USER=$user HOME="$home" PATH="$path" \
		XDG_RUNTIME_DIR="$home/run" DBUS_SESSION_BUS_ADDRESS="unix:path=$home/run/no-bus" "$@"
}

new_home() {
	end_processes
	rm -rf "$home"
	install -d -m 700 -o $user -g $user "$home" "$home/run"
	local context
	context=.docker/contexts/meta/$(printf none | sha256sum | cut -d' ' -f1)
	as mkdir -p shop .config/containers "$context"
	# Debian 12's default copies the image for every container. Podman 4.3 cannot commit if this file names no runroot.
	printf '[storage]\ndriver = "overlay"\nrunroot = "%s"\ngraphroot = "%s"\n' "$home/run/containers" "$home/.local/share/containers/storage" |
		as tee .config/containers/storage.conf >/dev/null
	# Keeps Paddock from looking at this computer's Docker.
	echo '{"currentContext": "none"}' | as tee .docker/config.json >/dev/null
	printf '{"Name": "none", "Endpoints": {"docker": {"Host": "unix://%s"}}}' "$home/run/no-docker" | as tee "$context/meta.json" >/dev/null
}

base=(--build-image)
for fixture in "${PADDOCK_TEST_CACHE:-}"/fixture-*/rootfs.tar.gz; do
	[ ! -f "$fixture" ] || { install -m 644 "$fixture" "$work" && base=(--image-file "$work/rootfs.tar.gz"); }
done

# Starts the window from its launcher entry, and waits for its page and the tray to reach the service.
cat >window.sh <<'SCRIPT'
gio launch "$1"
for _ in $(seq 600); do
	watchers=$(curl -s --unix-socket ~/.local/state/paddock/run/paddock.sock http://paddock/v1/state | grep -o '"watchers":[^]]*')
	if echo "$watchers" | grep '"window"' | grep -q '"tray"' && xdotool search --onlyvisible --name '^Paddock$'; then
		exec paddock quit
	fi
	sleep 0.3
done
exit 1
SCRIPT

main_job() { # prefix
	path=$1/bin:/usr/bin:/bin
	as paddock version
	as paddock setup --yes --engine podman "${base[@]}"
	as paddock create shop "$home/shop" --engine podman
	as paddock exec shop -- sh -c 'echo made inside >note && echo kept >~/note'
	[ "$(cat "$home/shop/note")" = "made inside" ] || fail "the command's file is not in the shared folder"
	desktop-file-validate "$1/share/applications/paddock.desktop"
	as NO_AT_BRIDGE=1 xvfb-run -a dbus-run-session sh "$work/window.sh" "$1/share/applications/paddock.desktop" || fail "the window did not come up"
}

data_is_kept() { # prefix
	for file in bin/paddock bin/paddock-service bin/paddock-desktop bin/paddock-tray lib/paddock share/applications/paddock.desktop; do
		[ ! -e "$1/$file" ] || fail "$1/$file is still there"
	done
	[ -s "$home/.local/share/paddock/paddock.db" ] || fail "the user's data is gone"
}

step "The .deb"
new_home
cp "$dist"/paddock_*_"$(dpkg --print-architecture)".deb paddock.deb
apt-get install -y -qq --no-install-recommends ./paddock.deb
ls /usr/lib/paddock/paddock-linux-* /usr/lib/systemd/user/paddock.service /usr/share/icons/hicolor/48x48/apps/paddock.png
# This computer has more libraries than the package asks for, so starting the window does not prove its dependencies.
apt-cache depends --recurse --installed --important paddock | grep -v '^ ' >depended
for library in $(objdump -p /usr/bin/paddock-desktop /usr/bin/paddock-tray | awk '/NEEDED/ { print $2 }' | sort -u); do
	dpkg -S "*/$library" | cut -d: -f1 | grep -qxFf depended || fail "no dependency of the package brings $library"
done
main_job /usr
apt-get purge -y -qq paddock
data_is_kept /usr

step "The tarball, into the user's ~/.local, on the data that the .deb left"
tar -xzf "$dist"/paddock-*-linux-"$(dpkg --print-architecture)".tar.gz
as "$work"/paddock-*/install.sh
path=$home/.local/bin:/usr/bin:/bin
as paddock start shop
[ "$(as paddock exec shop -- sh -c 'cat ~/note')" = kept ] || fail "the sandbox lost its home"
as paddock quit
as "$work"/paddock-*/install.sh --remove
data_is_kept "$home/.local"

step "git clone and make install"
new_home
git clone -q "file://$repository" clone
SUDO_USER='' MAKEFLAGS='' make -C clone install PREFIX="$work/prefix"
mv clone clone-moved # nothing may depend on the checkout
main_job "$work/prefix"
make -C clone-moved uninstall PREFIX="$work/prefix"
data_is_kept "$work/prefix"

step "All three ways work"
