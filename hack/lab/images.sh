# shellcheck shell=bash
# Builds images and loads them onto the nodes.

# pack NAME CONFIG_JSON OUTPUT LAYER.tar...: write an image archive that `load` accepts.
cmd_pack() {
	local name=$1 config=$2 output=$3 dir ids=() files=() layer sum
	shift 3
	"$HERE/../apt-install.sh" jq
	dir=$(mktemp -d)
	for layer; do
		sum=$(sha256sum "$layer" | cut -d' ' -f1)
		ln -s "$(readlink -f "$layer")" "$dir/$sum.tar"
		ids+=("sha256:$sum") files+=("$sum.tar")
	done
	jq -n --argjson c "$config" --arg arch "$(dpkg --print-architecture)" --args \
		'{architecture:$arch,os:"linux",config:$c,rootfs:{type:"layers",diff_ids:$ARGS.positional}}' "${ids[@]}" >"$dir/config.json"
	jq -n --arg n "$name" --args '[{Config:"config.json",RepoTags:[$n],Layers:$ARGS.positional}]' "${files[@]}" >"$dir/manifest.json"
	tar -C "$dir" -hcf "$output.part" .
	mv "$output.part" "$output"
	rm -r "$dir"
}

# bootstrap_debian SUITE TARGET OPTION...: build a root file system from the Debian mirror that this machine uses.
bootstrap_debian() {
	local mirror
	"$HERE/../apt-install.sh" mmdebstrap debian-archive-keyring
	apt-get update -qq >&2 || true
	# shellcheck disable=SC2016 # apt's own syntax
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	mmdebstrap --quiet --variant=apt --mode=root --aptopt='Acquire::Check-Valid-Until "false"' \
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt=force-unsafe-io \
		"${@:3}" "$1" "$2" ${mirror:+"$mirror"} >&2
}

# ceph_layer SUITE: build a root file system with Debian's Ceph (trixie has 18.2, forky has 20.2).
ceph_layer() {
	local layer=$LAB_HOME/layers/ceph-$1.tar
	local packages=ceph-mon,ceph-osd,ceph-mgr,ceph-mgr-modules-core,ceph-volume,ceph-mds,radosgw
	packages+=,mount,udev,lvm2,curl,procps,iproute2,jq,python3-packaging,gdisk
	# The trixie image is used only as the starting point of an upgrade. The last three packages are clients for tests.
	[ "$1" = trixie ] || packages+=,ceph-mgr-dashboard,rbd-mirror,cephfs-mirror,nfs-ganesha,nfs-ganesha-ceph
	[ "$1" = trixie ] || packages+=,nfs-ganesha-rados-grace,ceph-fuse,libnfs-utils,python3-boto3
	local inputs
	inputs="$packages $(sha256sum <"$HERE/like-upstream.sh")"
	[ ! -f "$layer" ] || [ "$(cat "$layer.inputs" 2>/dev/null)" != "$inputs" ] || return 0
	echo "building a Ceph image from Debian $1; this takes a few minutes" >&2
	mkdir -p "$LAB_HOME/layers"
	bootstrap_debian "$1" "$layer.part" --format=tar --include="$packages" \
		--customize-hook="chroot \"\$1\" sh -e <$(printf %q "$HERE/like-upstream.sh")"
	mv "$layer.part" "$layer"
	echo "$inputs" >"$layer.inputs"
}

# ceph-image [SUITE]: build the image lab.local/ceph:SUITE. Every lab that starts afterwards has this image.
cmd_ceph-image() {
	local suite=${1:-forky}
	local archive=$LAB_HOME/images/ceph-$suite.tar
	ceph_layer "$suite"
	mkdir -p "$LAB_HOME/images"
	[ "$archive" -nt "$LAB_HOME/layers/ceph-$suite.tar" ] || cmd_pack "lab.local/ceph:$suite" \
		'{"Env":["PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin","CEPH_LIB=/usr/local/lib/ceph"]}' "$archive" "$LAB_HOME/layers/ceph-$suite.tar"
}

# extra_image NAME SUITE PACKAGES: build the image lab.local/NAME:1. It is not among the images that every lab has, so
# the function prints the path of its archive.
extra_image() {
	local layer=$LAB_HOME/layers/$1.tar archive=$LAB_HOME/layers/$1-image.tar
	if [ ! -f "$archive" ]; then
		mkdir -p "$LAB_HOME/layers"
		bootstrap_debian "$2" "$layer" --format=tar --include="$3"
		cmd_pack "lab.local/$1:1" '{"Env":["PATH=/usr/sbin:/usr/bin:/sbin:/bin"]}' "$archive" "$layer"
	fi
	echo "$archive"
}

# services-image: an image with RabbitMQ, Keystone and the Swift client.
cmd_services-image() { extra_image services bookworm rabbitmq-server,python3-keystone,python3-swiftclient,python3-pika; }

# kerberos-image: an image with SSSD, a KDC, an LDAP server and the NFS client's programs. The second archive has
# lab.local/ceph-sss:1, which is the Ceph image with SSSD's NSS module, as the upstream image has it.
cmd_kerberos-image() {
	local layers=$LAB_HOME/layers
	extra_image kerberos trixie sssd-ldap,libnss-sss,krb5-kdc,krb5-admin-server,krb5-user,slapd,nfs-common,mount
	if [ ! "$layers/ceph-sss-image.tar" -nt "$layers/ceph-forky.tar" ]; then
		mkdir -p "$layers/nss"
		tar -C "$layers/nss" -xf "$layers/kerberos.tar" --wildcards '*/libnss_sss.so.2'
		tar -C "$layers/nss" -cf "$layers/nss.tar" usr
		cmd_pack lab.local/ceph-sss:1 '{"Env":["PATH=/usr/sbin:/usr/bin:/sbin:/bin"]}' "$layers/ceph-sss-image.tar" \
			"$layers/ceph-forky.tar" "$layers/nss.tar"
	fi
	echo "$layers/ceph-sss-image.tar"
}

# ceph-layer: prints the path of the newest Ceph image's only layer.
cmd_ceph-layer() { echo "$LAB_HOME/layers/ceph-forky.tar"; }

# ceph-root: prints a directory with the newest Ceph image unpacked in it.
cmd_ceph-root() {
	local root=$LAB_HOME/layers/ceph-root
	if [ ! -d "$root" ]; then
		ceph_layer forky
		mkdir -p "$root.part"
		tar -C "$root.part" -xf "$LAB_HOME/layers/ceph-forky.tar"
		mv "$root.part" "$root"
	fi
	echo "$root"
}

pause_image() {
	mkdir -p "$LAB_HOME"/{layers,images}
	echo 'void pause(void),_exit(int),signal(int,void(*)(int));int main(void){signal(15,_exit);for(;;)pause();}' |
		gcc -w -static -O -x c -o "$LAB_HOME/layers/pause" -
	tar -C "$LAB_HOME/layers" -cf "$LAB_HOME/layers/pause.tar" pause
	cmd_pack lab.local/pause:1 '{"Entrypoint":["/pause"]}' "$LAB_HOME/images/pause.tar" "$LAB_HOME/layers/pause.tar"
}

# Unpack each new image once, including the images in the folder $MORE_IMAGES. Nodes get hard links to the result.
seed_images() {
	local archive stamp ctr=(ctr -a "$RUN/seed/sock" -n k8s.io)
	[ -f "$LAB_HOME/images/pause.tar" ] || pause_image
	mkdir -p "$LAB_HOME/seed/stamps"
	printf 'version = 2\ndisabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]\n' >"$RUN/seed.toml"
	spawn seed containerd -c "$RUN/seed.toml" --root "$LAB_HOME/seed/containerd" --state "$RUN/seed" -a "$RUN/seed/sock"
	await 30 "${ctr[@]}" version
	for archive in "$LAB_HOME"/images/*.tar ${MORE_IMAGES:+"$MORE_IMAGES"/*.tar}; do
		stamp=$LAB_HOME/seed/stamps/${archive##*/}
		if [ ! "$stamp" -nt "$archive" ]; then
			"${ctr[@]}" images import "$archive" >/dev/null
			touch "$stamp"
		fi
	done
	halt seed TERM
}

# load ARCHIVE...: import images on the nodes that are not virtual machines.
cmd_load() {
	local i archive
	for archive; do
		for i in $(seq "$NODES"); do cmd_node "$i" ctr -n k8s.io images import - <"$archive" >/dev/null; done
	done
}
