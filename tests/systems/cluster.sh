#!/bin/bash
# Runs a Kubernetes cluster of two nodes until its input ends: cluster.sh FOLDER PORT BASE-IMAGE.tar PAUSE-IMAGE.tar
# The programs are on the PATH, and PORT is where the caller offers the API server on the loopback.
# It prints "ready" once FOLDER/network leads to the cluster's network, which has no way out.
# A line written to FOLDER/NODE/off cuts that node's power, and one to FOLDER/NODE/on boots it again.
set -euo pipefail

api=10.96.0.1 dns=203.0.113.1
hierarchies() { findmnt --raw --noheadings --types cgroup,cgroup2 --output "$1"; }

# enter moves this shell to a cgroup of that name in every hierarchy.
enter() {
	for top in $(hierarchies TARGET); do
		mkdir -p "$top/$1"
		if [ -e "$top/cgroup.clone_children" ] && [ -e "$top/cpuset.cpus" ]; then
			for file in cpuset.cpus cpuset.mems; do cat "$top/$file" >"$top/$1/$file"; done
		fi
		echo 0 >"$top/$1/cgroup.procs"
	done
}

# kubeconfig USER SERVER CREDENTIALS
kubeconfig() {
	cat <<-EOF
		{"apiVersion": "v1", "kind": "Config", "current-context": "rig",
		"clusters": [{"name": "rig", "cluster": {"server": "https://$2", "certificate-authority-data": "$(base64 -w0 cert.pem)"}}],
		"users": [{"name": "$1", "user": {$3}}], "contexts": [{"name": "rig", "context": {"cluster": "rig", "user": "$1"}}]}
	EOF
}

# One certificate is the authority, the servers' and the administrator's. The user "developer" begins with no rights.
credentials() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 7 -keyout key.pem -out cert.pem \
		-subj /O=system:masters/CN=admin -addext "subjectAltName=IP:127.0.0.1,IP:$api" 2>/dev/null
	local token admin="\"client-certificate\": \"$PWD/cert.pem\", \"client-key\": \"$PWD/key.pem\""
	token=$(openssl rand -hex 16)
	echo "$token,developer,developer" >tokens.csv
	kubeconfig admin "$api" "$admin" >inner.conf
	kubeconfig admin "127.0.0.1:$1" "$admin" >admin.conf
	kubeconfig developer "127.0.0.1:$1" "\"token\": \"$token\"" >developer.conf
}

control_plane() {
	mount -t proc proc /proc
	mount -t tmpfs tmpfs /run
	ip link set lo up
	ip address add $api dev lo
	ip address add $dns/24 dev lo
	echo 1 >/proc/sys/net/ipv4/ip_forward
	etcd --data-dir /run/etcd --heartbeat-interval 1000 --election-timeout 5000 &>etcd.log &
	# Debian 12's etcd is too old to keep a watch cache fresh.
	kube-apiserver --etcd-servers http://127.0.0.1:2379 --watch-cache=false \
		--bind-address $api --secure-port 443 --endpoint-reconciler-type none \
		--service-cluster-ip-range 10.96.0.0/24 --tls-cert-file cert.pem --tls-private-key-file key.pem --client-ca-file cert.pem \
		--authorization-mode RBAC --token-auth-file tokens.csv --service-account-issuer https://$api \
		--service-account-key-file cert.pem --service-account-signing-key-file key.pem \
		--kubelet-client-certificate cert.pem --kubelet-client-key key.pem --kubelet-preferred-address-types InternalIP \
		--default-not-ready-toleration-seconds 5 --default-unreachable-toleration-seconds 5 &>apiserver.log &
	for n in 1 2; do power $n &>node$n.log & done
	{
		until kubectl --kubeconfig inner.conf --cache-dir /run/kubectl get --raw /readyz; do sleep 2; done
		kube-scheduler --kubeconfig inner.conf --leader-elect=false --secure-port 0 &
		kube-controller-manager --kubeconfig inner.conf --leader-elect=false --secure-port 0 --root-ca-file cert.pem \
			--flex-volume-plugin-dir /run/flex --node-monitor-grace-period 30s
	} &>controllers.log &
	echo ready
	cat >/dev/null
}

# power wires a node to the control plane, and boots it each time that it is asked to.
power() {
	local node=node$1
	mkdir "$node" && mkfifo "$node/on" "$node/off"
	ip netns add "$node"
	ip link add "$node" up type veth peer name eth0 netns "$node"
	ip address add "10.77.$1.1/24" dev "$node"
	ip route add "10.244.$1.0/24" via "10.77.$1.2"
	printf '%s\n' "link set lo up" "link set eth0 up" "address add 10.77.$1.2/24 dev eth0" "route add default via 10.77.$1.1" |
		ip -netns "$node" -batch -
	enter "$CLUSTER-$node"
	while true; do
		nsenter --net="/run/netns/$node" unshare --mount --pid --uts --ipc --cgroup --fork --kill-child "$0" node "$1" || true
		read -r <"$node/on"
	done
}

# confine keeps the kubelet from the computer's kernel settings, from all cgroups but the node's own, and from /var/log.
confine() {
	mount -t proc proc /proc
	for folder in /run /var/log /var/lib; do mount -t tmpfs tmpfs $folder; done
	mount --bind /proc/sys/net /proc/sys/net
	mount --rbind /proc/sys /proc/sys
	mount -o remount,bind,ro /proc/sys
	pretend /proc/sys/kernel/panic_on_oops 1
	pretend /proc/sys/kernel/panic 10
	pretend /proc/sys/vm/overcommit_memory 1

	local mounted
	mounted=$(hierarchies TARGET,FSTYPE,FS-OPTIONS)
	while read -r top type options; do
		umount --lazy "$top"
		mount -t "$type" -o "$options" "$type" "$top"
	done <<<"$mounted"
	if [ -e /sys/fs/cgroup/cgroup.controllers ]; then # version 2 gives controllers only to the children of an empty cgroup
		mkdir -p /sys/fs/cgroup/init
		xargs -n1 </sys/fs/cgroup/cgroup.procs >/sys/fs/cgroup/init/cgroup.procs || true
	fi
}

# pretend lays a plain file with that text over another.
pretend() {
	echo "$2" >"/run/${1##*/}"
	mount --bind "/run/${1##*/}" "$1"
}

# enlarge has the node offer 16 cores and 64 GB, so that the scheduler finds room for ten sandboxes on any computer.
enlarge() {
	pretend /proc/meminfo "$(sed 's/^MemTotal:.*/MemTotal: 67108864 kB/' /proc/meminfo)"
	mount -t tmpfs tmpfs /sys/devices/system
	mkdir -p /sys/devices/system/cpu/cpu{0..15}
	echo 0-15 >/sys/devices/system/cpu/online
}

node() {
	cd "node$1"
	confine
	enlarge
	hostname "node$1"
	pretend /etc/resolv.conf "nameserver $dns"
	mount --make-rshared /
	mkdir -p cni
	cat >cni/pods.conflist <<-EOF
		{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "ptp",
		"ipam": {"type": "host-local", "subnet": "10.244.$1.0/24", "routes": [{"dst": "0.0.0.0/0"}]}}]}
	EOF
	cat >containerd.toml <<-EOF
		version = 2
		root = "$PWD/containerd"
		disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
		[plugins."io.containerd.grpc.v1.cri"]
		sandbox_image = "localhost/pause:1"
		restrict_oom_score_adj = true
		disable_apparmor = true
		disable_hugetlb_controller = true
		cni = {bin_dir = "$(dirname "$(command -v ptp)")", conf_dir = "$PWD/cni"}
	EOF
	cat >kubelet.yaml <<-EOF
		apiVersion: kubelet.config.k8s.io/v1beta1
		kind: KubeletConfiguration
		authentication: {x509: {clientCAFile: ../cert.pem}}
		cgroupDriver: cgroupfs
		clusterDNS: [$dns]
		enforceNodeAllocatable: []
		evictionHard: {memory.available: 1Mi, nodefs.available: 1Mi, imagefs.available: 1Mi}
		failSwapOn: false
		featureGates: {KubeletInUserNamespace: true}
		imageGCHighThresholdPercent: 100
		makeIPTablesUtilChains: false
		nodeLeaseDurationSeconds: 20
		oomScoreAdj: 0
		podLogsDir: $PWD/logs
		volumePluginDir: /run/flex
	EOF
	{
		containerd --config containerd.toml &
		until [ -S /run/containerd/containerd.sock ]; do sleep 0.2; done # or the kubelet gives up
		if [ ! -e loaded ]; then
			for image in $IMAGES; do ctr --namespace k8s.io images import "$image"; done
			touch loaded
		fi
		kubelet --config kubelet.yaml --kubeconfig ../inner.conf --root-dir "$PWD/kubelet" --cert-dir "$PWD/pki" --node-ip "10.77.$1.2" \
			--housekeeping-interval 14s
	} &
	read -r <off
}

case $1 in
control_plane | node) "$@" ;;
*)
	script=$(realpath "$0")
	cd "$1"
	export CLUSTER=${1##*/} IMAGES="$3 $4"
	credentials "$2"
	(
		ln -s "/proc/$BASHPID/ns/net" network
		exec unshare --net --mount --pid --fork --kill-child "$script" control_plane
	) || true
	for top in $(hierarchies TARGET); do find "$top/$CLUSTER"-node? -depth -type d -delete; done
	;;
esac
