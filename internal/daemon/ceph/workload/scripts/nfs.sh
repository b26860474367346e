#!/usr/bin/env bash
# nfs.sh [leave]: starts an NFS server, or removes a stopped server from the grace database.
# Each value that goes into the configuration is a number, a DNS label or one of a fixed list.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

conf=/tmp/ceph.conf
{
	cat /etc/ceph/ceph.conf 2>/dev/null || true
	printf '\n[global]\nmon_host = %s\n[client.%s]\nkeyring = /rookery/keyring/keyring\n' \
		"$ROOK_CEPH_MON_HOST" "$ROOK_CEPH_ID"
} >$conf

grace() { ganesha-rados-grace --cephconf $conf --userid "$ROOK_CEPH_ID" --pool .nfs --ns "$ROOK_NFS_NAME" "$@"; }
objects() { tool rados --pool .nfs --namespace "$ROOK_NFS_NAME" "$@"; }

# Ganesha's tool fails in the same way for a node that is not a member and for a database that it cannot read.
listing=$(objects ls)
members=
! grep -qx grace <<<"$listing" || members=$(objects listomapkeys grace)

# A server's node id is its number, which newer releases of Ganesha store as nodeNUMBER.
# Rook's node id is NAME.LETTERS.
rook_id=${ROOK_CEPH_ID#nfs-ganesha.}
has_number() { grep -qxE "(node)?$ROOK_NFS_INDEX" <<<"$members"; }
has_rook_id() { grep -qxF "$rook_id" <<<"$members"; }

if [ "${1:-}" = leave ]; then
	! has_number || grace remove "$ROOK_NFS_INDEX"
	! has_rook_id || grace remove "$rook_id"
	exit
fi

# Clients' state is stored under the node id, and no server starts while a member is absent. So a server that has
# Rook's id keeps that id, and must not be a member under its number too.
if has_rook_id; then
	node_id=\"$rook_id\"
	! has_number || grace remove "$ROOK_NFS_INDEX"
else
	node_id=$ROOK_NFS_INDEX
	has_number || grace add "$ROOK_NFS_INDEX"
fi

# Ceph's mgr lists the exports in this object. `create` fails if the object exists, so it never empties the list.
exports=conf-nfs.$ROOK_NFS_NAME
objects create "$exports" 2>/dev/null || objects stat "$exports" >/dev/null

kerberos=
if [ -n "${ROOKERY_NFS_PRINCIPAL:-}" ]; then
	kerberos="NFS_KRB5 { Active_krb5 = true; KeytabPath = /etc/krb5.keytab; PrincipalName = \"$ROOKERY_NFS_PRINCIPAL\"; }"
fi
# Rook has the exports include an object with that block, and Ganesha accepts the block only once.
if grep -qx kerberos <<<"$listing" && [[ $(objects get "$exports" -) = *"/$ROOK_NFS_NAME/kerberos"* ]]; then
	objects put kerberos - <<<"$kerberos"
	kerberos=
fi
[ -z "${ROOKERY_NFS_DOMAIN:-}" ] || printf '[General]\nDomain = %s\n' "$ROOKERY_NFS_DOMAIN" >/etc/idmapd.conf
[ -z "${ROOKERY_NFS_SSSD:-}" ] || sed -i --follow-symlinks -E 's/^(passwd|group|netgroup):.*/\1: files sss/' /etc/nsswitch.conf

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
	NodeId = $node_id;
	Pool = ".nfs";
	Namespace = "$ROOK_NFS_NAME";
}
RADOS_URLS {
	Ceph_Conf = "$conf";
	UserId = "$ROOK_CEPH_ID";
	Watch_URL = "rados://.nfs/$ROOK_NFS_NAME/$exports";
}
$kerberos
%url rados://.nfs/$ROOK_NFS_NAME/$exports
END
exec ganesha.nfsd -F -L STDERR -N "$ROOK_NFS_LOG_LEVEL" -f /tmp/ganesha.conf -p /run/ganesha/ganesha.pid
