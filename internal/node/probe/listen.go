package probe

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// Listen picks an address of each IP family on each network, and answers other probes there until ctx ends.
func Listen(ctx context.Context, request Request, podIPs []string) (map[string][]netip.AddrPort, error) {
	bound := map[string][]netip.AddrPort{}
	for _, selection := range request.Networks {
		candidates, err := selection.candidates(podIPs)
		if err != nil {
			return nil, err
		}
		for _, family := range request.families() {
			address, err := selection.pick(candidates, family)
			if err != nil {
				return nil, err
			}
			at, err := Serve(ctx, address, func(conn net.Conn) { answer(conn, request.Name) })
			if err != nil {
				return nil, err
			}
			bound[selection.Network] = append(bound[selection.Network], at)
		}
	}
	return bound, nil
}

func (r Request) families() (names []string) {
	if r.IPv4 {
		names = append(names, "IPv4")
	}
	if r.IPv6 {
		names = append(names, "IPv6")
	}
	return names
}

// candidates lists the addresses of the selection's interface, of all interfaces if it has limits, or else of the pod.
func (s Selection) candidates(podIPs []string) (addresses []netip.Addr, err error) {
	texts := podIPs
	if s.Interface != "" || len(s.Limits) > 0 {
		list := net.InterfaceAddrs
		if s.Interface != "" {
			device, err := net.InterfaceByName(s.Interface)
			if err != nil {
				return nil, fmt.Errorf("has no interface %s for the %s network; check that Multus runs on the node",
					s.Interface, s.Network)
			}
			list = device.Addrs
		}
		found, err := list()
		if err != nil {
			return nil, fmt.Errorf("cannot list its addresses: %w", err)
		}
		texts = nil
		for _, address := range found {
			text, _, _ := strings.Cut(address.String(), "/")
			texts = append(texts, text)
		}
	}
	for _, text := range texts {
		if address, err := netip.ParseAddr(text); err == nil && !address.IsLinkLocalUnicast() {
			addresses = append(addresses, address)
		}
	}
	return addresses, nil
}

func (s Selection) pick(candidates []netip.Addr, family string) (netip.Addr, error) {
	left := slices.DeleteFunc(slices.Clone(candidates), func(a netip.Addr) bool { return a.Is6() != (family == "IPv6") })
	if len(left) == 0 {
		return netip.Addr{}, fmt.Errorf("has no %s address for the %s network", family, s.Network)
	}
	for _, limit := range s.Limits {
		left = slices.DeleteFunc(left, func(a netip.Addr) bool {
			return !slices.ContainsFunc(limit.Ranges, func(p netip.Prefix) bool { return p.Contains(a) })
		})
		if len(left) == 0 {
			return netip.Addr{}, fmt.Errorf("has no %s address for the %s network in %v, which %s requires",
				family, s.Network, limit.Ranges, limit.Source)
		}
	}
	return left[0], nil
}

// Serve passes each connection to handle until ctx ends. It listens on the highest free port of Ceph's range.
func Serve(ctx context.Context, address netip.Addr, handle func(net.Conn)) (at netip.AddrPort, err error) {
	for port := uint16(lastPort); port >= firstPort; port-- {
		var listener net.Listener
		at = netip.AddrPortFrom(address, port)
		if listener, err = (&net.ListenConfig{}).Listen(ctx, "tcp", at.String()); err != nil {
			continue
		}
		context.AfterFunc(ctx, func() { _ = listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				go handle(conn)
			}
		}()
		return at, nil
	}
	return at, fmt.Errorf("cannot listen on %s: %w", address, err)
}
