#!/bin/sh
# What the steps of backend/engine/toolchain call, as root. $tool is its name, and $version is what is pinned, if anything.
# shellcheck disable=SC2154
set -eu
umask 022
cd /
home=/opt/toolchains/$tool
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch" npm_config_fund=false npm_config_audit=false npm_config_update_notifier=false

has() { command -v "$1" >/dev/null; }
fail() { echo "$*" >&2; exit 1; }
offered() { LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'; }

from_debian() {
	has apt-get || fail "This image has no apt-get."
	mkdir -p /usr/share/man/man1 # slim images lack it, and Java's packages fail without it
	apt-get update -qq
	apt-get install -y --no-install-recommends --no-remove "$@"
	apt-get clean
}

# at_least takes a command that prints the version that is there.
at_least() {
	found=$("$@" 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)*' | head -n 1)
	[ -n "$found" ] && [ "$(printf '%s\n' "$version" "$found" | sort -V | head -n 1)" = "$version" ]
}

# on_path uses /usr/local/bin, which sudo and login shells search too.
on_path() {
	mkdir -p /usr/local/bin
	for program in "$@"; do ln -sf "$program" /usr/local/bin/; done
}

from_npm() {
	npm_config_allow_scripts=$1 npm install --global --force --loglevel error "$1@${version:-$2}"
}

from_pip() {
	python3 -m venv "$home"
	"$home/bin/pip" install --no-cache-dir --disable-pip-version-check --retries 1 "$tool${version:+==$version.*}"
	on_path "$home/bin/$tool"*
}

# from_mise leaves the tool in $home, and nothing of mise. Its makers publish mise on npm. It reads no file of settings.
from_mise() {
	has npm || from_debian npm
	case $(uname -m) in
	x86_64) arch=x64 ;;
	*) arch=arm64 ;;
	esac
	echo "Fetching mise"
	(cd "$scratch" && npm pack --loglevel error "@jdxcode/mise-linux-$arch@2026.9.15" >/dev/null && tar -xzf ./*.tgz)
	MISE_NO_CONFIG=1 MISE_YES=1 MISE_USE_VERSIONS_HOST=0 MISE_HTTP_RETRIES=1 MISE_NODE_COMPILE=0 MISE_PYTHON_COMPILE=0 MISE_RUBY_COMPILE=0 \
		MISE_PYTHON_GITHUB_ATTESTATIONS=0 MISE_RUBY_GITHUB_ATTESTATIONS=0 MISE_NODE_NPM_SHIM=0 NO_COLOR=1 \
		"$scratch/package/bin/mise" install-into "$tool@$1" "$home" >"$scratch/log" 2>&1 && return
	# It panics after a failed look-up, which would bury the cause.
	fail "$(grep -E '^mise (WARN|ERROR)' "$scratch/log" | grep -v -e 'ERROR Version:' -e 'Run with --verbose' || cat "$scratch/log")"
}

pin_node() {
	[ -z "${MISE_NODE_MIRROR_URL-}" ] || MISE_NODE_MIRROR_URL=${MISE_NODE_MIRROR_URL%/}/
	from_mise "$version"
	# The agents need the Node that they were installed with, however old the project's is.
	own=$(readlink -f "$(command -v node)") prefix=$(npm prefix --global) settings=$(npm config get globalconfig)
	if [ "$own" = /usr/local/bin/node ]; then
		own=/usr/local/bin/node-of-image
		mv /usr/local/bin/node $own
	fi
	for program in "$prefix"/bin/*; do
		case ${program##*/} in npm | npx | corepack | yarn* | pn*) continue ;; esac
		if [ -L "$program" ] && head -c 40 "$program" | grep -qaE '^#! ?/usr/bin/env (-S )?node'; then
			sed -i --follow-symlinks -E "1s|^(#! ?/usr/bin/env (-S )?)node|\\1$own|" "$program"
		fi
	done
	if [ -f /usr/local/bin/paddock-browser ]; then sed -i "s|^exec node |exec $own |" /usr/local/bin/paddock-browser; fi
	# Its npm installs where the image's does, and from the same registry.
	mkdir -p "$home/lib/node_modules/npm"
	printf 'prefix=%s\nglobalconfig=%s\n' "$prefix" "$settings" >"$home/lib/node_modules/npm/npmrc"
	on_path "$home"/bin/*
}

pin_yarn() {
	case ${version:-1} in
	1 | 1.*) from_npm yarn 1 ;;
	*) from_npm @yarnpkg/cli-dist latest ;;
	esac
}

# A virtual environment that is made through a symlink does not find its Python's library, so these are scripts.
pin_python() {
	from_mise "$version"
	for program in "$home"/bin/python* "$home"/bin/pip*; do
		script=/usr/local/bin/${program##*/}
		rm -f "$script"
		case ${program##*/} in
		pip*) printf '#!/bin/sh\nexec %s/bin/python3 -m pip "$@"\n' "$home" ;;
		*) printf '#!/bin/sh\nexec %s "$@"\n' "$program" ;;
		esac >"$script"
		chmod 755 "$script"
	done
}

# Go fetches its own releases from the module proxy, and checks them against the checksum database.
pin_go() {
	case $version in
	1.[0-9] | 1.[0-9].* | 1.1[0-9] | 1.1[0-9].* | 1.20 | 1.20.*) from_mise "$version" ;; # older than that
	*)
		export GOPATH="$scratch/go" GOFLAGS=-modcacherw
		case $version in
		*.*.* | *rc*) release=$version ;;
		*)
			release=$(GOTOOLCHAIN=local go list -m -versions go | tr ' ' '\n' | grep -E "^$version\.[0-9]+$" | sort -V | tail -n 1)
			release=${release:-$version.0}
			;;
		esac
		fetched=$(GOTOOLCHAIN=go$release go env GOROOT)
		case $fetched in "$GOPATH"/*) ;; *) return 0 ;; esac # it is the one that is there
		mkdir -p "${home%/*}"
		mv "$fetched" "$home"
		chmod -R a+rX "$home"
		;;
	esac
	on_path "$home"/bin/*
}

# Debian's rustup cannot be installed beside its cargo, and is needed only here.
pin_rust() {
	has cc || from_debian build-essential
	apt-get update -qq
	(cd "$scratch" && apt-get -o APT::Sandbox::User=root download rustup && dpkg -x rustup_*.deb .)
	RUSTUP_HOME=$home "$scratch/usr/bin/rustup" toolchain install --no-self-update "$version"
	on_path "$home"/toolchains/*/bin/*
}

pin_java() {
	apt-get update -qq
	if offered "openjdk-$version-jdk-headless"; then
		from_debian "openjdk-$version-jdk-headless"
		on_path /usr/lib/jvm/java-"$version"-openjdk-*/bin/*
		return
	fi
	case $version in
	[0-9]*) from_mise "temurin-$version" ;;
	*) from_mise "$version" ;;
	esac
	on_path "$home"/bin/*
}

pin_with_mise() {
	from_mise "$version"
	on_path "$(dirname "$(find -L "$home" -maxdepth 3 -type f -path "*/bin/$1" | head -n 1)")"/*
}

# Cargo's index names the host of its downloads. The answer is kept for when the image is asked for its registries.
note_cargo_downloads() {
	index=$(grep -aoE 'sparse\+https://[a-z]+(\.[a-z]+)+/' "$(readlink -f "$(command -v cargo)")" | head -n 1)
	index=${index#sparse+}
	mkdir -p /opt/toolchains
	echo "$index" >>/opt/toolchains/registries
	[ "${1-}" != online ] || python3 -I -c 'import json, sys, urllib.request as web
print(json.load(web.urlopen(sys.argv[1] + "config.json", timeout=20))["dl"])' "$index" >>/opt/toolchains/registries 2>/dev/null ||
		echo "Cargo's index did not answer."
}

# Maven's own POM names its repository.
note_maven_repository() {
	mkdir -p /opt/toolchains
	python3 -I -c 'import re, sys, zipfile
for jar in map(zipfile.ZipFile, filter(zipfile.is_zipfile, sys.argv[1:])):
    for pom in (name for name in jar.namelist() if re.search(r"/pom-4[0-9.]*xml$", name)):
        print(*re.findall(r"<url>(https://[^<]+)", jar.read(pom).decode()), sep="\n")
' "$(dirname "$(readlink -f "$(command -v mvn)")")"/../lib/maven-*.jar >>/opt/toolchains/registries || echo "Maven's POM could not be read."
}
