#!/usr/bin/env bash
# services.sh rabbitmq|keystone: runs one of the servers of the image lab.local/services, with the suite's users.
set -euo pipefail

rabbitmq() {
	cat >/etc/rabbitmq/rabbitmq.conf <<-EOF
		default_user = events
		default_pass = first-password
	EOF
	export RABBITMQ_NODENAME=rabbit@localhost RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+sbwt none +sbwtdcpu none +sbwtdio none'
	exec /usr/lib/rabbitmq/bin/rabbitmq-server
}

keystone() {
	mkdir -p /etc/keystone /var/lib/keystone
	printf '[database]\nconnection = sqlite:////var/lib/keystone/db\n[identity]\npassword_hash_rounds = 4\n' \
		>/etc/keystone/keystone.conf
	# In SQLite's default mode, Keystone's own reads block its writes.
	python3 -c 'import sqlite3; sqlite3.connect("/var/lib/keystone/db").execute("pragma journal_mode=wal")'
	keystone-manage db_sync
	keystone-manage fernet_setup --keystone-user root --keystone-group root
	keystone-manage credential_setup --keystone-user root --keystone-group root
	keystone-manage bootstrap --bootstrap-password "$PASSWORD" --bootstrap-public-url "$URL/v3" \
		--bootstrap-internal-url "$URL/v3" --bootstrap-region-id RegionOne
	exec python3 -c 'from keystone.server import wsgi; from wsgiref.simple_server import make_server
make_server("", 5000, wsgi.initialize_public_application()).serve_forever()'
}

"$1"
