package fakeceph

import (
	"encoding/json"
	"slices"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

func groupOf(cmd ceph.Command) ceph.GatewayGroup {
	return ceph.GatewayGroup{Pool: cmd.Pool, Name: cmd.Group}
}

func (c *Cluster) gatewayReads() reads {
	return reads{"nvme-gw show": func(cmd ceph.Command) ([]byte, error) {
		if c.monMap.Release < 20 {
			return nil, fail(syscall.EINVAL, "command not known")
		}
		return json.Marshal(map[string][]ceph.NVMeGateway{"Created Gateways:": c.gateways[groupOf(cmd)]})
	}}
}

func (c *Cluster) gatewayWrites() writes {
	remove := func(cmd ceph.Command) error {
		named := func(g ceph.NVMeGateway) bool { return g.ID == cmd.ID.StrVal }
		c.gateways[groupOf(cmd)] = slices.DeleteFunc(c.gateways[groupOf(cmd)], named)
		return nil
	}
	return writes{"nvme-gw delete": remove, "nvme-gw create": func(cmd ceph.Command) error {
		_ = remove(cmd)
		added := ceph.NVMeGateway{ID: cmd.ID.StrVal, Availability: "CREATED"}
		c.gateways[groupOf(cmd)] = append(c.gateways[groupOf(cmd)], added)
		return nil
	}}
}
