#!/bin/bash
# Makes a disk that boots, with its kernel and SSH key, in a new folder: arm64-disk.sh FOLDER SYSTEM.tar IMAGE-NAME...
# The packages are only unpacked, so that no arm64 program has to run here. A script stands in for systemd.
set -euo pipefail

folder=$1 system=$2
shift 2
mkdir -p "$folder/root"
cd "$folder"
tar -x --numeric-owner -f "$system" -C root
mv root/boot/vmlinuz-* kernel
depmod --basedir root "$(basename root/usr/lib/modules/*)"
sed 's/^root:\*/root:/' root/usr/share/base-passwd/passwd.master >root/etc/passwd
cp root/usr/share/base-passwd/group.master root/etc/group
ln -s mawk root/usr/bin/awk

# The sandbox's image is the same system.
run=$(mktemp -d) # its path must be short
podman() { command podman --root "$PWD/root/var/lib/containers/storage" --runroot "$run" --tmpdir "$run" --storage-driver overlay "$@"; }
tar -c -C root --exclude ./usr/lib/modules --exclude ./var/lib/containers . | podman import --arch arm64 - "$1"
podman tag "$1" "$@"
# Podman's database holds what it found out about the computer that made it.
rm -rf root/var/lib/containers/storage/{db.sql,libpod}

ssh-keygen -q -t ed25519 -N '' -C '' -f key
ssh-keygen -q -t ed25519 -N '' -C '' -f root/etc/ssh/ssh_host_ed25519_key
install -D -m 600 key.pub root/root/.ssh/authorized_keys
echo 'sshd:*:100:65534::/run/sshd:/usr/sbin/nologin' >>root/etc/passwd
echo 'PasswordAuthentication no' >root/etc/ssh/sshd_config
echo '127.0.0.1 localhost arm64' >root/etc/hosts
: >root/etc/resolv.conf

cat >root/init <<'SCRIPT'
#!/bin/sh -e
export PATH=/usr/sbin:/usr/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mount -t devtmpfs devtmpfs /dev
mount -t tmpfs tmpfs /run
mkdir /dev/pts /dev/shm /run/sshd
mount -t devpts devpts /dev/pts
mount -t tmpfs tmpfs /dev/shm
mount --make-rshared /
hostname arm64
modprobe --all virtio_net overlay
ip link set lo up
ip link set eth0 up
ip address add 10.0.2.15/24 dev eth0 # where QEMU's own network expects it
exec catatonit -- /usr/sbin/sshd -D -e
SCRIPT
chmod +x root/init

mkfs.ext4 -q -d root -E lazy_itable_init=0,lazy_journal_init=0 disk 4G
rm -rf root "$run"
