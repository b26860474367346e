#!/usr/bin/env bash
# nfs.sh [leave]: starts an NFS server, or takes one that has stopped out of the grace database.
# Each value that goes into the configuration is a number, a DNS label or one of a fixed list.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

conf=/tmp/ceph.conf
{
	cat /etc/ceph/ceph.conf 2>/dev/null || true
	printf '\n[global]\nmon_host = %s\n[client.%s]\nkeyring = /rookery/keyring/keyring\n' "$ROOK_CEPH_MON_HOST" "$ROOK_CEPH_ID"
} >$conf

grace() { ganesha-rados-grace --cephconf $conf --userid "$ROOK_CEPH_ID" --pool .nfs --ns "$ROOK_NFS_NAME" "$@"; }
objects() { tool rados --pool .nfs --namespace "$ROOK_NFS_NAME" "$@"; }

if [ "${1:-}" = leave ]; then
	# The tool fails alike for a node that is no member and for a database that it cannot read.
	listing=$(objects ls)
	grep -qx grace <<<"$listing" || exit 0
	members=$(objects listomapkeys grace)
	! grep -qxE "(node)?$ROOK_NFS_INDEX" <<<"$members" || grace remove "$ROOK_NFS_INDEX"
	exit
fi

# Ceph's mgr lists the exports in this object. Creating it fails if it exists, and so never empties it.
exports=conf-nfs.$ROOK_NFS_NAME
objects create "$exports" 2>/dev/null || objects stat "$exports" >/dev/null
grace member "$ROOK_NFS_INDEX" 2>/dev/null || grace add "$ROOK_NFS_INDEX"

mkdir -p /run/ganesha /var/lib/nfs/ganesha
cat >/tmp/ganesha.conf <<END
NFS_CORE_PARAM {
	Protocols = 4;
	NFS_Port = $ROOK_NFS_PORT;
	Enable_NLM = false;
	Enable_RQUOTA = false;
	Enable_UDP = false;
	Allow_Set_Io_Flusher_Fail = true;
}
NFSv4 {
	RecoveryBackend = rados_cluster;
	Delegations = false;
}
# libcephfs has a cache of its own, and keeps it coherent between servers.
MDCACHE { Dir_Chunk = 0; }
EXPORT_DEFAULTS { Attr_Expiration_Time = 0; }
CEPH { Ceph_Conf = "$conf"; }
RADOS_KV {
	Ceph_Conf = "$conf";
	UserId = "$ROOK_CEPH_ID";
	NodeId = $ROOK_NFS_INDEX;
	Pool = ".nfs";
	Namespace = "$ROOK_NFS_NAME";
}
RADOS_URLS {
	Ceph_Conf = "$conf";
	UserId = "$ROOK_CEPH_ID";
	Watch_URL = "rados://.nfs/$ROOK_NFS_NAME/$exports";
}
%url rados://.nfs/$ROOK_NFS_NAME/$exports
END
exec ganesha.nfsd -F -L STDERR -N "$ROOK_NFS_LOG_LEVEL" -f /tmp/ganesha.conf -p /run/ganesha/ganesha.pid
