# shellcheck shell=bash
# The lab's network and control plane. All addresses exist only inside the lab's network namespaces.

# by_family IPV4 IPV6: prints the value for the lab's primary IP family.
by_family() { if [ -n "$IPV6_ONLY" ]; then echo "$2"; else echo "$1"; fi; }

# all_families IPV4 IPV6: prints the values for the lab's IP families, with a comma between.
all_families() { by_family "$1${DUAL_STACK:+,$2}" "$2"; }

CONTROL_PLANE=$(by_family 10.77.0.1 fd77::1)

network() {
	local i
	modprobe br_netfilter 2>/dev/null || true
	ip netns add "$PREFIX-cp"
	cmd_exec sh -ec 'ip link set lo up; ip link add br0 type bridge; ip link set br0 up
		sysctl -qw net.bridge.bridge-nf-call-iptables=0 net.bridge.bridge-nf-call-ip6tables=0'
	for i in $(seq "$NODES"); do
		ip netns add "$PREFIX-n$i"
		ip -n "$PREFIX-cp" link add "n$i" type veth peer name eth0 netns "$PREFIX-n$i"
		ip -n "$PREFIX-cp" link set "n$i" master br0 up
		ip netns exec "$PREFIX-n$i" sh -ec "ip link set lo up; ip link set eth0 up"
	done
}

network_ipv4() {
	local i j
	cmd_exec sh -ec 'ip addr add 10.77.0.1/24 dev br0; ip route add default dev br0; sysctl -qw net.ipv4.ip_forward=1'
	for i in $(seq "$NODES"); do
		ip -n "$PREFIX-cp" route add "10.78.$i.0/24" via "10.77.0.1$i"
		ip netns exec "$PREFIX-n$i" sh -ec "ip addr add 10.77.0.1$i/24 dev eth0
			ip route add default via 10.77.0.1; sysctl -qw net.ipv4.ip_forward=1"
		for j in $(seq "$NODES"); do
			[ "$i" = "$j" ] || ip -n "$PREFIX-n$i" route add "10.78.$j.0/24" via "10.77.0.1$j"
		done
	done
}

# With DUAL_STACK set, nodes, pods and Services have IPv6 addresses too. With IPV6_ONLY set, they have no others.
network_ipv6() {
	local i j
	cmd_exec sh -ec 'ip addr add fd77::1/64 dev br0 nodad; ip -6 route add default dev br0'
	for i in $(seq "$NODES"); do
		ip -n "$PREFIX-cp" route add "fd78:0:0:$i::/64" via "fd77::1$i"
		ip netns exec "$PREFIX-n$i" sh -ec "sysctl -qw net.ipv6.conf.all.forwarding=1 net.ipv6.conf.default.accept_dad=0
			ip addr add fd77::1$i/64 dev eth0 nodad; ip -6 route add default dev eth0"
		for j in $(seq "$NODES"); do
			[ "$i" = "$j" ] || ip -n "$PREFIX-n$i" route add "fd78:0:0:$j::/64" via "fd77::1$j"
		done
	done
}

credentials() {
	local token
	token=$(openssl rand -hex 16)
	openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=lab -keyout "$RUN/tls.key" -out "$RUN/tls.crt" \
		-addext 'subjectAltName=IP:10.77.0.1,IP:10.79.0.1,IP:fd77::1,IP:fd79::1,DNS:kubernetes.default.svc' 2>/dev/null
	(umask 077 && echo "$token,admin,admin,system:masters" >"$RUN/tokens")
	{
		kubectl config set-cluster lab --server="https://$(by_family 10.77.0.1 '[fd77::1]'):6443" --certificate-authority="$RUN/tls.crt"
		kubectl config set-credentials admin --token="$token"
		kubectl config set-context lab --cluster=lab --user=admin
		kubectl config use-context lab
	} >/dev/null
}

control_plane() {
	local inside=(ip netns exec "$PREFIX-cp")
	# The audit log records every request by a service account. The benchmark uses it to count the operator's requests.
	cat >"$RUN/audit.yaml" <<-END
		apiVersion: audit.k8s.io/v1
		kind: Policy
		omitStages: [RequestReceived, ResponseStarted]
		rules: [{level: Metadata, userGroups: ["system:serviceaccounts"]}, {level: None}]
	END
	spawn etcd "${inside[@]}" etcd --data-dir "$RUN/etcd" --unsafe-no-fsync
	cmd_api-start
	spawn controller-manager "${inside[@]}" kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false \
		--service-account-private-key-file="$RUN/tls.key" --root-ca-file="$RUN/tls.crt" --flex-volume-plugin-dir="$RUN/flex"
	spawn scheduler "${inside[@]}" kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false
	# The multi-cluster name of a Service NAME leads to the Service global-NAME, which a test creates.
	cat >"$RUN/Corefile" <<-END
		.:53 {
		  bind $CONTROL_PLANE
		  rewrite stop name regex ^[^.]+[.]([^.]+)[.]([^.]+)[.]svc[.]clusterset[.]local[.]$ global-{1}.{2}.svc.cluster.local. answer auto
		  kubernetes cluster.local {
		    kubeconfig $KUBECONFIG lab
		  }
		}
	END
	spawn coredns "${inside[@]}" coredns -conf "$RUN/Corefile"
}

cmd_api-start() {
	local services=10.79.0.0/16
	[ ! -e "$RUN/second-kubernetes" ] || services=10.79.0.0/24
	spawn apiserver ip netns exec "$PREFIX-cp" kube-apiserver --etcd-servers=http://127.0.0.1:2379 \
		--advertise-address="$CONTROL_PLANE" --service-cluster-ip-range="$(all_families "$services" fd79::/112)" --allow-privileged \
		--tls-cert-file="$RUN/tls.crt" --tls-private-key-file="$RUN/tls.key" --token-auth-file="$RUN/tokens" \
		--authorization-mode=RBAC --enable-admission-plugins=OwnerReferencesPermissionEnforcement,PodNodeSelector,PodTolerationRestriction \
		--service-account-issuer=https://kubernetes.default.svc --service-account-key-file="$RUN/tls.key" \
		--service-account-signing-key-file="$RUN/tls.key" --kubelet-preferred-address-types=InternalIP \
		--feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true \
		--enable-aggregator-routing --audit-policy-file="$RUN/audit.yaml" --audit-log-path="$RUN/log/audit.json"
	await 120 cmd_kubectl get --raw /readyz
}

cmd_api-stop() { halt apiserver; }

# lose-kubernetes: power off the nodes, and replace the control plane with an empty one. The nodes keep their disks and
# /var/lib/rook, and get other addresses. Nearly all earlier Service addresses are outside the new range.
cmd_lose-kubernetes() {
	local i process
	for i in $(seq "$NODES"); do
		cmd_stop "$i"
		rm -rf --one-file-system "$RUN/n$i/lib/"{kubelet,cni}
		ip -n "$PREFIX-n$i" addr replace "10.77.0.2$i/24" dev eth0
	done
	for process in coredns scheduler controller-manager apiserver etcd; do halt $process; done
	rm -rf "$RUN/etcd"
	touch "$RUN/second-kubernetes"
	control_plane
}
