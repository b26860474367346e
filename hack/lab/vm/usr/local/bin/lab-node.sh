#!/bin/bash
# Starts a virtual machine's network, containerd, kube-proxy and kubelet.
# The node's number comes from the kernel command line.
set -euo pipefail

n=$(sed 's/.*lab_node=\([0-9]\).*/\1/' /proc/cmdline)
hostname "v$n"
modprobe -a overlay br_netfilter nf_conntrack virtio_net
sysctl -qw net.ipv4.ip_forward=1
ip addr add "10.77.0.1$n/24" dev eth0
ip link set eth0 up
ip route add default via 10.77.0.1
for other in 1 2 3 4 5 6; do [ "$other" = "$n" ] || ip route add "10.78.$other.0/24" via "10.77.0.1$other"; done

# An emulated CPU is slow, so run garbage collection, statistics and checks less often.
export GOGC=400
containerd --config /etc/containerd.toml >>/var/log/containerd.log 2>&1 &
kube-proxy --kubeconfig=/etc/kubeconfig --cluster-cidr=10.78.0.0/16 --iptables-sync-period=10m >>/var/log/kube-proxy.log 2>&1 &
while true; do
	kubelet --config=/etc/kubelet.yaml --kubeconfig=/etc/kubeconfig --node-ip="10.77.0.1$n" --housekeeping-interval=10m \
		--node-labels="topology.kubernetes.io/zone=z$n,lab.local/vm=true" >>/var/log/kubelet.log 2>&1 || sleep 1
done
