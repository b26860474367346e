package service

import (
	"cmp"
	"encoding/json"
	"net"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
)

// ISGW describes a link to another site.
func ISGW(g *Gateway, obj *edgefsv1.ISGW) {
	s := &obj.Spec
	g.run("isgw", "isgw", workload.Link)
	g.serviceType = s.ServiceType
	g.setNumber("EFSISGW_DIRECTION", map[string]int32{"send": 1, "receive": 2, "send+receive": 3}[s.Direction])
	replication := map[string]int32{"initial": 1, "continuous": 2}[s.ReplicationType]
	g.setNumber("EFSISGW_REPLICATION_TYPE", cmp.Or(replication, 3))
	g.setNumber("EFSISGW_METADATA_ONLY", map[string]int32{"all": 1, "versions": 2}[s.MetadataOnly])
	g.setNumber("EFSISGW_USE_ENCRYPTED_TUNNEL", map[bool]int32{true: 1}[s.UseEncryptedTunnel])
	g.main.Set("EFSISGW_REMOTE_URL", s.RemoteURL)
	g.main.Set("EFSISGW_LOCAL_ADDR", s.Local())
	g.main.Set("EFSISGW_DYNAMIC_FETCH_ADDR", s.Fetch())
	var config []byte
	if s.Config.Server != "" || len(s.Config.Clients) > 0 {
		config, _ = json.Marshal(s.Config) //nolint:errchkjson // strings
	}
	g.main.Set("EFSISGW_CONFIGURATION", string(config))
	if host, port := edgefsv1.SplitAddress(s.Local()); s.Receives() {
		g.ports = append(g.ports, workload.Port{Name: "lport", Number: port, NodePort: s.ExternalPort})
		if !net.ParseIP(host).IsUnspecified() {
			g.externalIPs = []string{host}
		}
	}
	if _, port := edgefsv1.SplitAddress(s.Fetch()); s.Sends() && port != 0 {
		g.ports = append(g.ports, workload.Port{Name: "dfport", Number: port})
	}
}
