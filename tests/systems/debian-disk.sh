#!/bin/bash
# Makes a disk that boots, with its kernel and SSH key, in a new folder: debian-disk.sh FOLDER SYSTEM.tar IMAGE.tar IMAGE-NAME...
set -euo pipefail

folder=$1 system=$2 image=$3
shift 3
mkdir -p "$folder/root"
cd "$folder"
tar -x --xattrs --xattrs-include='*' --numeric-owner -f "$system" -C root
ssh-keygen -q -t ed25519 -N '' -C '' -f key
cp root/boot/vmlinuz-* kernel
cp key.pub "$image" root/var/tmp

cat >root/var/tmp/prepare <<'SCRIPT'
cd /var/tmp
echo debian >/etc/hostname
echo '127.0.0.1 localhost debian' >/etc/hosts
: >/etc/resolv.conf
rm -f /etc/machine-id && systemd-machine-id-setup
printf '[Match]\nName=e*\n[Network]\nDHCP=ipv4\n' >/etc/systemd/network/wired.network
systemctl enable systemd-networkd
systemctl mask systemd-networkd-wait-online apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer fstrim.timer
# Each boot would spend minutes on the profiles of programs that are not installed, and on what follows an update.
find /etc/apparmor.d -maxdepth 1 -type f -not -regex '.*\(crun\|passt\|pasta\|unix-chkpwd\|unprivileged_userns\)' -delete
ldconfig && /usr/lib/systemd/systemd-update-done
useradd --create-home --uid 1000 --shell /bin/bash user
for account in root user; do
	home=$(getent passwd $account | cut -d: -f6)
	install -d -m 700 -o $account -g $account "$home/.ssh"
	install -m 600 -o $account -g $account key.pub "$home/.ssh/authorized_keys"
done

# Unpacking an image takes minutes under emulation, and so does the copy for other owners that its first container needs.
install -d -m 700 -o user -g user /run/user/1000
for account in root user; do
	podman() { runuser -u $account -- podman --cgroup-manager cgroupfs --events-backend none "$@"; }
	podman import - "$1" <./"$IMAGE"
	podman tag "$1" "$@"
done
podman rm "$(podman create --userns keep-id --network none "$1" true)"
# Podman's database holds what it found out about the computer that made it.
rm -rf {/home/user/.local/share,/var/lib}/containers/storage/{db.sql,libpod} key.pub "$IMAGE" prepare
SCRIPT

# Rootless Podman cannot run in a chroot. The mounts and processes end with these namespaces.
# shellcheck disable=SC2016 # the inner shell expands it
env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin IMAGE="$(basename "$image")" unshare --mount --pid --net --uts --fork --kill-child sh -ec '
	mount --bind root root && cd root
	mount -t proc proc proc && mount --rbind /dev dev && mount --rbind /sys sys && mount -t tmpfs tmpfs run
	mount -t tmpfs tmpfs dev/shm && mount -t tmpfs tmpfs tmp
	pivot_root . mnt && umount --lazy mnt
	exec bash -e /var/tmp/prepare "$@"' sh "$@"

mkfs.ext4 -q -d root -E lazy_itable_init=0,lazy_journal_init=0 disk 8G
rm -rf root
