package ceph

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// MonMap is the reply to `ceph mon dump`.
type MonMap struct {
	Mons []MonEntry `json:"mons"`
	// Strategy is the way in which the mons elect their leader.
	Strategy    int    `json:"election_strategy"`
	StretchMode bool   `json:"stretch_mode"`
	Tiebreaker  string `json:"tiebreaker_mon"`
	// Release is the newest major version that all mons have run together.
	Release     int    `json:"min_mon_release"`
	ReleaseName string `json:"min_mon_release_name"`

	// The cipher fields are empty in Ceph versions without aes256k.
	AllowedCiphers  []Cipher `json:"auth_allowed_ciphers,omitempty"`
	PreferredCipher Cipher   `json:"auth_preferred_cipher,omitzero"`
	ServiceCipher   Cipher   `json:"auth_service_cipher,omitzero"`
}

// MonEntry is a member of the mon map.
type MonEntry struct {
	Name     string      `json:"name"`
	Public   Addresses   `json:"public_addrs"`
	Location MonLocation `json:"crush_location"`
}

// MonLocation is a mon's CRUSH location.
type MonLocation []LocationEntry

// LocationEntry names the bucket of one type.
type LocationEntry struct {
	Type   string `json:"key"`
	Bucket string `json:"val"`
}

// UnmarshalJSON reads a list, or the text of older versions of Ceph, such as "{zone=a}".
func (l *MonLocation) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*[]LocationEntry)(l))
	}
	for pair := range strings.SplitSeq(strings.Trim(text, "{}"), ",") {
		if bucketType, name, found := strings.Cut(pair, "="); found {
			*l = append(*l, LocationEntry{Type: bucketType, Bucket: name})
		}
	}
	return nil
}

// Bucket names the mon's CRUSH bucket of a type, or returns "".
func (e MonEntry) Bucket(bucketType string) string {
	for _, entry := range e.Location {
		if entry.Type == bucketType {
			return entry.Bucket
		}
	}
	return ""
}

// Addresses are the addresses of one daemon, for each protocol and IP family.
type Addresses struct {
	All []Address `json:"addrvec"`
}

// First returns the address that clients try first. It is invalid if there is none.
func (a Addresses) First() netip.AddrPort {
	first, _ := netip.ParseAddrPort(append(slices.Clip(a.All), Address{})[0].Addr)
	return first
}

// Address is an IP address with a port.
type Address struct {
	Addr string `json:"addr"`
}

// Named is an entry of a map or a list.
type Named struct {
	Name string `json:"name"`
}

// Cipher is a key type in the mon map.
type Cipher struct {
	Name cephv1.KeyType `json:"name"`
}

// Has reports whether a mon is a member, in quorum or not.
func (m *MonMap) Has(id string) bool {
	return slices.ContainsFunc(m.Mons, func(e MonEntry) bool { return e.Name == id })
}

// Allowed returns the key types that may authenticate, sorted.
func (m *MonMap) Allowed() (types []cephv1.KeyType) {
	for _, cipher := range m.AllowedCiphers {
		types = append(types, cipher.Name)
	}
	slices.Sort(types)
	return types
}

// MonMap reads the members and the ciphers.
func (c *Client) MonMap(ctx context.Context) (*MonMap, error) {
	m, err := ask[MonMap](ctx, c.mon, Command{Prefix: "mon dump"})
	return &m, err
}

// WhyNotStopMon returns the reason why a mon is not ok to stop, or "" if it is.
func (c *Client) WhyNotStopMon(ctx context.Context, id string) (string, error) {
	return objection(c.mon(ctx, Command{Prefix: "mon ok-to-stop", IDs: []string{id}}))
}

// RemoveMon removes a mon from the mon map. It does not check that the other mons can form a quorum.
func (c *Client) RemoveMon(ctx context.Context, id string) error {
	return c.do(ctx, Command{Prefix: "mon rm", Name: id})
}

// CipherUse names one of the mon map's cipher settings.
type CipherUse string

// The cipher settings.
const (
	CiphersAllowed  CipherUse = "auth_allowed_ciphers"
	CipherPreferred CipherUse = "auth_preferred_cipher"
	CipherService   CipherUse = "auth_service_cipher"
)

// SetCiphers changes a cipher setting. Only CiphersAllowed takes more than one key type.
func (c *Client) SetCiphers(ctx context.Context, use CipherUse, types ...cephv1.KeyType) error {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = string(t)
	}
	return c.do(ctx, Command{Prefix: "mon set", Name: string(use), Value: new(strings.Join(names, ","))})
}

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
