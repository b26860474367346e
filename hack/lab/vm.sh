# shellcheck shell=bash
# Nodes 4 to 6 are virtual machines. They run Debian's kernel under qemu's software emulation.

VM_HOME=$LAB_HOME/vm

is_vm() { (($1 > NODES)); }

# vm-root: build the root file system that all virtual machines start from.
cmd_vm-root() {
	local packages=linux-image-amd64,zstd,systemd-sysv,udev,kmod,dbus,lvm2,cryptsetup-bin,multipath-tools,e2fsprogs,xfsprogs,fdisk
	packages+=,iproute2,iptables,conntrack,openssh-server,procps
	"$HERE/../apt-install.sh" qemu-system-x86 e2fsprogs openssh-client
	mkdir -p "$VM_HOME"
	[ -f "$VM_HOME/key" ] || ssh-keygen -q -t ed25519 -N '' -C lab -f "$VM_HOME/key"
	[ ! -d "$VM_HOME/root" ] || return 0
	echo "building the virtual machines' root file system; this takes a few minutes" >&2
	rm -rf --one-file-system "$VM_HOME/root.part"
	bootstrap_debian bookworm "$VM_HOME/root.part" --include="$packages"
	mv "$VM_HOME/root.part" "$VM_HOME/root"
}

# vm_root_disk N: build a disk with that root file system, the lab's Kubernetes, and the lab's unpacked images.
vm_root_disk() {
	local root=$RUN/v$1/files
	rm -rf "$root"
	cp -al "$VM_HOME/root" "$root"
	cp -al "$LAB_HOME/seed/containerd" "$root/var/lib/"
	cp -r "$HERE/vm/." "$root/"
	cp "$LAB_HOME"/k8s/bin/{kubelet,kube-proxy,runc} "$LAB_HOME"/debs/usr/bin/{containerd,containerd-shim-runc-v2,ctr} "$root/usr/local/bin/"
	# This runc needs a newer libseccomp than Debian's, and looks for it where it was installed.
	install -D -t "$root$LAB_HOME/k8s/lib" "$LAB_HOME/k8s/lib/libseccomp.so.2"
	install -D -t "$root/opt/cni/bin" "$LAB_HOME"/k8s/lib/cni/{bridge,host-local,loopback}
	install -D -m 600 "$VM_HOME/key.pub" "$root/root/.ssh/authorized_keys"
	mkdir -p "$root/etc/cni/net.d"
	cni_config "$1" >"$root/etc/cni/net.d/10-lab.conflist"
	kubectl config view --flatten --raw >"$root/etc/kubeconfig"
	ln -s ../lab-node.service "$root/etc/systemd/system/multi-user.target.wants/"
	mkfs.ext4 -q -d "$root" "$RUN/v$1/root.part" 16G >/dev/null
	mv "$RUN/v$1/root.part" "$RUN/v$1/root"
	rm -rf "$root"
}

vm_network() {
	local i
	cmd_exec sh -ec "ip link show n$1 >/dev/null 2>&1 || ip tuntap add n$1 mode tap
		ip link set n$1 master br0 up; ip route replace 10.78.$1.0/24 via 10.77.0.1$1"
	for i in $(seq "$NODES"); do ip -n "$PREFIX-n$i" route replace "10.78.$1.0/24" via "10.77.0.1$1"; done
}

# start_vm N: start a virtual machine. It has two NVMe disks, two SAS disks (the second with 4K sectors), a SAS disk
# with two paths, and a virtio disk with no serial number. With VM_SWAP_DISKS=1, the NVMe disks swap their slots, and so
# do the SAS disks, which changes their kernel names.
start_vm() {
	local n=$1 d=$RUN/v$1 disk drives=() first=1 second=2
	[ -z "${VM_SWAP_DISKS:-}" ] || first=2 second=1
	local sectors=([1]=512 [2]=4096)
	sas() { echo "scsi-hd,drive=sas$1,wwn=0x5000c500${n}000000$1,serial=LAB$n$1,rotation_rate=7200,logical_block_size=${sectors[$1]},physical_block_size=${sectors[$1]}"; }
	# Under emulation, reading any clock but the TSC would take half of all CPU time.
	local faster='tsc=reliable clocksource=tsc mitigations=off init_on_alloc=0 audit=0 apparmor=0'
	[[ $n = [456] ]] || die "there is no node $n; use 1 to 3 for namespace nodes, or 4 to 6 for virtual machines"
	[ -e "$RUN/up" ] || die "the lab is not running; run lab up before starting a virtual machine"
	gone "v$n" >/dev/null || die "node $n is already running"
	cmd_vm-root
	mkdir -p "$d"
	[ -f "$d/root" ] || vm_root_disk "$n"
	vm_network "$n"
	cmd_kubectl apply -f "$HERE/vm-probes.yaml" >/dev/null
	for disk in nvme1 nvme2 sas1 sas2 multi virtio; do
		truncate -s 16G "$d/$disk"
		drives+=(-drive "if=none,id=$disk,format=raw,cache=unsafe,file.locking=off,file=$d/$disk")
	done
	spawn "v$n" nsenter --net="/run/netns/$PREFIX-cp" qemu-system-x86_64 -accel tcg,thread=multi -machine q35 -cpu Nehalem \
		-smp "${VM_CPUS:-2}" -m "${VM_MEMORY:-5G}" -nodefaults -display none -serial stdio \
		-kernel "$VM_HOME/root/vmlinuz" -initrd "$VM_HOME/root/initrd.img" \
		-append "root=/dev/vda rw console=ttyS0 quiet net.ifnames=0 lab_node=$n $faster" \
		-netdev "tap,id=net,ifname=n$n,script=no,downscript=no" -device "virtio-net-pci,netdev=net,mac=52:54:00:00:00:0$n" -device virtio-rng-pci \
		-drive "if=none,id=root,format=raw,cache=unsafe,file=$d/root" -device virtio-blk-pci,drive=root "${drives[@]}" \
		-drive "if=none,id=multi2,format=raw,cache=unsafe,file.locking=off,file=$d/multi" \
		-device "nvme,drive=nvme$first,serial=LAB${n}00000000$first" -device "nvme,drive=nvme$second,serial=LAB${n}00000000$second" \
		-device virtio-scsi-pci -device "$(sas $first)" -device "$(sas $second)" \
		-device "scsi-hd,drive=multi,wwn=0x5000c500${n}0000003,serial=LAB${n}3" -device "scsi-hd,drive=multi2,wwn=0x5000c500${n}0000003,serial=LAB${n}3" \
		-device virtio-blk-pci,drive=virtio
	await 600 on_vm "$n" ctr version
	await 600 cmd_kubectl wait --for=condition=Ready "node/v$n"
}

# blank-disk N DISK: empty a virtual machine's disk, such as sas1, as if a new disk had taken its place.
cmd_blank-disk() { fallocate --punch-hole --length 16G "$RUN/v$1/$2"; }

# on_vm N COMMAND...
on_vm() {
	pid_of "v$1" >/dev/null || { echo "lab: node $1 is not running" >&2 && return 1; }
	cmd_exec ssh -q -F none -i "$VM_HOME/key" -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o ConnectTimeout=30 \
		"root@10.77.0.1$1" "$(printf '%q ' "${@:2}")"
}
