#!/usr/bin/env bash
# Runs a KDC for the realm LAB.TEST and an LDAP server with the user alice. The keytabs are written to /keytabs.
set -euo pipefail

kdb5_util create -s -P "$(head -c 16 /dev/urandom | base64)"
mkdir /keytabs /tmp/ldap
for principal in nfs/rook-ceph-share host/client alice; do
	kadmin.local addprinc -randkey "$principal"
	kadmin.local ktadd -k "/keytabs/${principal%/*}" "$principal"
done
cat >/tmp/slapd.conf <<END
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/nis.schema
modulepath /usr/lib/ldap
moduleload back_mdb
database mdb
suffix dc=lab
directory /tmp/ldap
END
slapadd -f /tmp/slapd.conf <<END
dn: dc=lab
objectClass: domain
dc: lab

dn: cn=staff,dc=lab
objectClass: posixGroup
cn: staff
gidNumber: 6001

dn: uid=alice,dc=lab
objectClass: account
objectClass: posixAccount
uid: alice
cn: alice
uidNumber: 5001
gidNumber: 6001
homeDirectory: /
END
ulimit -n 1024
slapd -f /tmp/slapd.conf -h ldap:///
exec krb5kdc -n
