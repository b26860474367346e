# shellcheck shell=bash
# The lab's nodes and their disks.

cgroup_version() { if [ -e /sys/fs/cgroup/cgroup.controllers ]; then echo 2; else echo 1; fi; }

# make_cgroup NAME: create the parent cgroup of a node's pods.
make_cgroup() {
	local c
	if [ "$(cgroup_version)" = 2 ]; then
		mkdir -p "/sys/fs/cgroup/$1"
		for c in cpu cpuset memory pids hugetlb io; do
			if grep -qw $c /sys/fs/cgroup/cgroup.controllers; then
				echo +$c | tee /sys/fs/cgroup/cgroup.subtree_control >"/sys/fs/cgroup/$1/cgroup.subtree_control"
			fi
		done
	else
		for c in /sys/fs/cgroup/*/cgroup.procs; do mkdir -p "${c%/*}/$1"; done
		for c in cpus mems; do cat "/sys/fs/cgroup/cpuset/cpuset.$c" >"/sys/fs/cgroup/cpuset/$1/cpuset.$c"; done
	fi
}

# remove_cgroups [N]
remove_cgroups() { find /sys/fs/cgroup -depth -type d -path "*/$PREFIX-n${1:-}*" -exec rmdir {} +; }

# add-disk N K: attach a sparse file to node N as disk K, from 1 to 9.
cmd_add-disk() {
	local file=$RUN/n$1/disk$2 device=$LOOP$1$2
	truncate -s 12G "$file"
	losetup --partscan "$device" "$file" || die "$device is in use; the lab needs it for disk $2 of node $1"
	echo "$device" >>"$RUN/n$1/devices"
	if pid_of "n$1" >/dev/null; then
		# shellcheck disable=SC2046 # the major and the minor number
		cmd_node "$1" mknod "$device" b $(tr : ' ' <"/sys/block/${device#/dev/}/dev")
		cmd_node "$1" touch "/run/udev/data/b$(cat "/sys/block/${device#/dev/}/dev")"
	fi
}

# cni_config N
cni_config() {
	local ranges
	ranges=$(all_families '[{"subnet":"10.78.'"$1"'.0/24"}]' '[{"subnet":"fd78:0:0:'"$1"'::/64"}]')
	cat <<-END
		{"cniVersion":"0.4.0","name":"lab","plugins":[{"type":"bridge","bridge":"cni0","isDefaultGateway":true,"hairpinMode":true,
		 "ipam":{"type":"host-local","ranges":[$ranges]}}]}
	END
}

node_files() {
	local i=$1 d=$RUN/n$1 k db
	mkdir -p "$d"/{lib,log,cni}
	# Each node has its own folder of CNI plugins, to which a test may add Multus.
	cp -rs "$LAB_HOME/k8s/lib/cni" "$d/cni-bin"
	cp -al "$LAB_HOME/seed/containerd" "$d/lib/"
	for db in "$d"/lib/containerd/*/*.db; do cp --remove-destination "$LAB_HOME/seed/${db#"$d/lib/"}" "$db"; done
	for k in $(seq "$DISKS"); do cmd_add-disk "$i" "$k"; done
	cni_config "$i" >"$d/cni/10-lab.conflist"
	cat >"$d/containerd.toml" <<-END
		version = 2
		disabled_plugins = ["io.containerd.internal.v1.opt"]
		[plugins."io.containerd.grpc.v1.cri"]
		sandbox_image = "lab.local/pause:1"
		restrict_oom_score_adj = true
		disable_hugetlb_controller = true
		cni = { bin_dir = "$d/cni-bin", conf_dir = "$d/cni" }
	END
	# EdgeFS's containers ask for CAP_SYS_RESOURCE, bit 24.
	if [ -n "${FEWER_CAPS:-}" ] && ! (((0x$(sed -n 's/^CapBnd:\s*//p' /proc/self/status) >> 24) & 1)); then
		cat >>"$d/containerd.toml" <<-END
			containerd.runtimes.runc = { runtime_type = "io.containerd.runc.v2", options = { BinaryName = "$HERE/runc-fewer-caps.sh" } }
		END
	fi
	cat >"$d/kubelet.yaml" <<-END
		apiVersion: kubelet.config.k8s.io/v1beta1
		kind: KubeletConfiguration
		authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
		authorization: {mode: AlwaysAllow}
		containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
		cgroupDriver: cgroupfs
		cgroupRoot: /$PREFIX-n$i
		clusterDNS: ["$CONTROL_PLANE"]
		clusterDomain: cluster.local
		resolvConf: ""
		volumePluginDir: /var/lib/kubelet/flex
		failSwapOn: false
		imageGCHighThresholdPercent: 100
		evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
		localStorageCapacityIsolation: false
	END
}

# spare_loops N: reserve loop devices for node N. The kubelet locks each block volume with a loop device, and must not
# use the machine's other loop devices.
spare_loops() {
	local device
	mkdir -p /run/locks/bin
	ln -s "$HERE/losetup.sh" /run/locks/bin/losetup
	truncate -s 1M /run/locks/empty
	for device in "$LOOP$1"{10..21}; do
		losetup "$device" /run/locks/empty || continue
		losetup -d "$device"
		cp -a "$device" /run/locks/
	done
}

# Runs as pid 1 inside a node's namespaces.
cmd_node-init() {
	local i=$1 d=$RUN/n$1 dev own setting address=10.77.0.1$1
	[ ! -e "$RUN/second-kubernetes" ] || address=10.77.0.2$i
	hostname "$(cat "$d/name" 2>/dev/null || echo "n$i")"
	mount --bind "$d/lib" /var/lib
	mount --bind "$d/log" /var/log
	mount -t tmpfs tmpfs /run
	mkdir -p /run/udev/data /run/dev/{pts,shm}
	# A node sees its own disks, and none of the machine's other disks.
	mapfile -t own <"$d/devices"
	cp -a /dev/{null,zero,full,random,urandom,tty,kmsg,fd,stdin,stdout,stderr} "${own[@]}" /run/dev/
	[ ! -e /dev/fuse ] || cp -a /dev/fuse /run/dev/
	for dev in "${own[@]}"; do : >"/run/udev/data/b$(cat "/sys/block/${dev#/dev/}/dev")"; done
	[ -z "${BLOCK_VOLUMES:-}" ] || spare_loops "$i"
	ln -s pts/ptmx /run/dev/ptmx
	mount --bind /run/dev /dev
	mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts
	mount -t tmpfs tmpfs /dev/shm
	# Give the node private copies of these settings. Otherwise the kubelet would change them for the whole machine.
	for setting in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_maxkeys kernel/keys/root_maxbytes; do
		if [ -e "/proc/sys/$setting" ]; then
			cat "/proc/sys/$setting" >"/run/${setting##*/}"
			mount --bind "/run/${setting##*/}" "/proc/sys/$setting"
		fi
	done
	mount --make-rshared /
	make_cgroup "$PREFIX-n$i"
	containerd --config "$d/containerd.toml" >/var/log/containerd.log 2>&1 &
	kube-proxy --kubeconfig="$KUBECONFIG" --cluster-cidr="$(all_families 10.78.0.0/16 fd78::/48)" --conntrack-max-per-core=0 \
		--oom-score-adj=0 >/var/log/kube-proxy.log 2>&1 &
	await 30 ctr version
	# Restart the kubelet as an init system would. It exits if the machine's state changes while it starts.
	while true; do
		PATH=/run/locks/bin:$PATH kubelet --config="$d/kubelet.yaml" --kubeconfig="$KUBECONFIG" --node-ip="$(all_families "$address" "fd77::1$i")" \
			--node-labels="topology.kubernetes.io/zone=z$i" >>/var/log/kubelet.log 2>&1 || sleep 1
	done
}

# start N: power a node on. Its disks and /var/lib survive a stop.
cmd_start() {
	if is_vm "$1"; then
		start_vm "$1"
		return
	fi
	# Remove the old cgroups, as a reboot would. The kubelet spends several seconds on each leftover cgroup.
	await 30 remove_cgroups "$1"
	spawn "n$1" nsenter --net="/run/netns/$PREFIX-n$1" unshare --mount --uts --ipc --pid --fork --kill-child --mount-proc \
		"$SELF" node-init "$1"
	await 60 cmd_node "$1" test -e /run/udev/data -a -S /run/containerd/containerd.sock
	await 60 cmd_node "$1" ctr version
}

# stop N: power a node off without a shutdown.
cmd_stop() { if is_vm "$1"; then halt "v$1"; else halt "n$1"; fi; }

# rename N NAME: give a stopped node another name, and a kubelet that has never run.
cmd_rename() {
	gone "n$1" >/dev/null || die "stop node $1 first"
	echo "$2" >"$RUN/n$1/name"
	rm -rf --one-file-system "$RUN/n$1/lib/kubelet"
}

# swap-disks N M: move the disks of two stopped nodes to each other.
cmd_swap-disks() {
	{ gone "n$1" && gone "n$2"; } >/dev/null || die "stop nodes $1 and $2 first"
	mv "$RUN/n$1/devices" "$RUN/devices"
	mv "$RUN/n$2/devices" "$RUN/n$1/devices"
	mv "$RUN/devices" "$RUN/n$2/devices"
}

# cut N: disconnect a running node from the other nodes and the control plane.
# join N: connect it again.
cmd_cut() { ip -n "$PREFIX-cp" link set "n$1" down; }
cmd_join() { ip -n "$PREFIX-cp" link set "n$1" up; }

# split N M: drop all IPv4 traffic between two nodes and their pods. Both still reach the other nodes.
# unsplit: undo every split.
cmd_split() {
	cmd_node "$1" iptables -t raw -A PREROUTING -s "10.77.0.1$2,10.78.$2.0/24" -j DROP
	cmd_node "$2" iptables -t raw -A PREROUTING -s "10.77.0.1$1,10.78.$1.0/24" -j DROP
}
cmd_unsplit() {
	local i
	for i in $(seq "$NODES"); do cmd_node "$i" iptables -t raw -F PREROUTING; done
}

# multus PROGRAM: put Multus in front of each node's pod network. The CRD of its attachments is not installed.
cmd_multus() {
	local i
	for i in $(seq "$NODES"); do
		ln -sf "$(readlink -f "$1")" "$RUN/n$i/cni-bin/multus"
		cat >"$RUN/n$i/cni/00-multus.conf" <<-END
			{"cniVersion":"0.4.0","name":"multus","type":"multus","kubeconfig":"$KUBECONFIG","binDir":"$RUN/n$i/cni-bin",
			 "delegates":[$(cni_config "$i")]}
		END
	done
}

# node N COMMAND...: run a command on a node.
cmd_node() {
	local parent init
	if is_vm "$1"; then
		on_vm "$@"
		return
	fi
	if ! parent=$(pid_of "n$1") || ! init=$(pgrep -P "$parent"); then
		echo "lab: node $1 is not running" >&2
		return 1
	fi
	nsenter -t "$init" -m -n -u -p -i "${@:2}"
}
