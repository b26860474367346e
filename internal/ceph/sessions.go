package ceph

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
)

// Session is a client's connection to a mon. Every client that is running and can reach the mons has a session.
type Session struct {
	Entity string `json:"entity_name"`
	Socket struct {
		Addr string `json:"addr"`
	} `json:"socket_addr"`
}

// Host returns the address that the client connects from.
func (s Session) Host() string {
	host, _, _ := net.SplitHostPort(s.Socket.Addr)
	return cmp.Or(host, s.Socket.Addr)
}

// Sessions lists the sessions of all mons. Each mon knows only its own sessions, so all mons must be in the quorum.
func (c *Client) Sessions(ctx context.Context) ([]Session, error) {
	mons, errMons := c.MonMap(ctx)
	status, errStatus := c.Status(ctx)
	if err := cmp.Or(errMons, errStatus); err != nil {
		return nil, err
	}
	var all []Session
	for _, mon := range mons.Mons {
		if !slices.Contains(status.Quorum, mon.Name) {
			return nil, errors.New("mon." + mon.Name + " is out of the quorum")
		}
		sessions, err := ask[[]Session](ctx, func(ctx context.Context, cmd Command) ([]byte, error) {
			return c.send(ctx, cmd, func(request []byte) ([]byte, error) { return c.conn.MonCommandTo(mon.Name, request) })
		}, Command{Prefix: "sessions"})
		if err != nil {
			return nil, err
		}
		all = append(all, sessions...)
	}
	return all, nil
}
