package ceph

import (
	"context"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// GatewayGroup identifies the NVMe-oF gateways that serve the same subsystems.
type GatewayGroup struct{ Pool, Name string }

// NVMeGateway is a gateway as the mons see it.
type NVMeGateway struct {
	ID string `json:"gw-id"`
	// Availability is CREATED for a gateway without subsystems, AVAILABLE, UNAVAILABLE or DELETING.
	Availability string `json:"Availability"`
}

// NVMeGateways lists the gateways of a group. Ceph 19 and earlier refuse the command.
func (c *Client) NVMeGateways(ctx context.Context, g GatewayGroup) ([]NVMeGateway, error) {
	shown, err := ask[struct {
		Gateways []NVMeGateway `json:"Created Gateways:"`
	}](ctx, c.mon, Command{Prefix: "nvme-gw show", Pool: g.Pool, Group: g.Name})
	return shown.Gateways, err
}

// CreateNVMeGateway adds a gateway to a group. A gateway does not start until the mons know it.
func (c *Client) CreateNVMeGateway(ctx context.Context, g GatewayGroup, id string) error {
	return c.do(ctx, Command{Prefix: "nvme-gw create", Pool: g.Pool, Group: g.Name, ID: new(intstr.FromString(id))})
}

// DeleteNVMeGateway removes a gateway from a group, whose other gateways take over its namespaces.
func (c *Client) DeleteNVMeGateway(ctx context.Context, g GatewayGroup, id string) error {
	return c.do(ctx, Command{Prefix: "nvme-gw delete", Pool: g.Pool, Group: g.Name, ID: new(intstr.FromString(id))})
}
