#!/bin/sh
# Installs dockerd, the docker command with Compose, runc and iptables, unless the image has them.
set -eu
PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin

has() { command -v "$1" >/dev/null; }
whole() { has dockerd && has runc && has iptables && has docker && docker compose version >/dev/null 2>&1; }

if whole; then
	echo "The image has Docker already."
elif has apt-get; then
	apt-get update
	offered() { LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'; }
	# Each release splits them in its own way.
	packages="docker.io iptables ca-certificates"
	for package in docker-cli docker-buildx; do
		if offered $package; then packages="$packages $package"; fi
	done
	if offered docker-compose-v2; then compose=docker-compose-v2; else compose=docker-compose; fi
	# shellcheck disable=SC2086 # one word for each package
	apt-get install -y --no-install-recommends --no-remove $packages $compose
	apt-get clean
elif has apk; then
	apk add --no-cache docker docker-cli-compose iptables
elif has dnf; then
	dnf install -y moby-engine docker-compose iptables-nft runc
	dnf clean all
else
	echo "This image has no apt-get, apk or dnf. Use one that has, or one with Docker in it." >&2
	exit 1
fi

# Debian 12 has only the Compose that is a program of its own.
if has docker-compose && ! docker compose version >/dev/null 2>&1; then
	mkdir -p /usr/local/lib/docker/cli-plugins
	cat >/usr/local/lib/docker/cli-plugins/docker-compose <<'END'
#!/bin/sh
if [ "$1" = docker-cli-plugin-metadata ]; then
	echo '{"SchemaVersion": "0.1.0", "Vendor": "Paddock", "ShortDescription": "Runs docker-compose"}'
	exit
fi
while [ $# -gt 1 ] && [ "$1" != compose ]; do shift; done
shift
exec docker-compose "$@"
END
	chmod 755 /usr/local/lib/docker/cli-plugins/docker-compose
fi
dockerd --version
