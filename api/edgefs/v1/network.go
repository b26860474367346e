package v1

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// NetworkSpec selects the network that the daemons use.
type NetworkSpec struct {
	// Provider is host or multus. Default: the pod network.
	Provider string `json:"provider,omitempty"`
	// Selectors names the interfaces for the keys server and broker. For the host network, write a name such as eth1. For
	// Multus, write [namespace/]network@eth1 or its JSON form.
	Selectors map[string]string `json:"selectors,omitempty"`
}

// Host reports whether the pods use the host network.
func (n *NetworkSpec) Host() bool { return strings.EqualFold(n.Provider, "host") }

func (n *NetworkSpec) multus() bool { return strings.EqualFold(n.Provider, "multus") }

// Interfaces names the network interfaces that the pods use.
// +kubebuilder:object:generate=false
type Interfaces struct {
	Server, Broker string
	// Multus is the value of the pods' Multus annotation.
	Multus string
}

var (
	// efscli looks up the whole text as one interface, so the daemons' lists with semicolons cannot be used.
	interfaceName = regexp.MustCompile(`^[\w.:-]{1,15}$`)
	shortSelector = regexp.MustCompile(`^(?:[a-z0-9-]+/)?[a-z0-9.-]+@(.+)$`)
)

// Interfaces parses the selectors. If only one of server and broker is set, it is used for both.
func (n *NetworkSpec) Interfaces() (Interfaces, field.ErrorList) {
	at := field.NewPath("spec", "network")
	server, broker := strings.TrimSpace(n.Selectors["server"]), strings.TrimSpace(n.Selectors["broker"])
	server, broker = cmp.Or(server, broker), cmp.Or(broker, server)
	switch {
	case n.Provider != "" && !n.Host() && !n.multus():
		return Interfaces{}, field.ErrorList{field.NotSupported(at.Child("provider"), n.Provider, []string{"host", "multus"})}
	case n.multus() && server == "":
		return Interfaces{}, field.ErrorList{field.Required(at.Child("selectors"),
			"name a network under server or broker, such as storage@net1")}
	case n.Provider == "" || server == "":
		return Interfaces{Server: "eth0", Broker: "eth0"}, nil
	}
	found := Interfaces{Server: server, Broker: broker}
	advice := "use the name of one interface, such as eth1"
	if n.multus() {
		advice = `write [namespace/]network@interface, or {"name": "network", "interface": "net1"}, ` +
			"and the same form for both"
		found = Interfaces{Server: multusInterface(server), Broker: multusInterface(broker),
			Multus: strings.Join(slices.Compact([]string{server, broker}), ", ")}
		if server[0] == '{' {
			found.Multus = "[" + found.Multus + "]"
		}
		if (server[0] == '{') != (broker[0] == '{') {
			found.Broker = ""
		}
	}
	for _, s := range [][3]string{{"server", server, found.Server}, {"broker", broker, found.Broker}} {
		if !interfaceName.MatchString(s[2]) {
			return found, field.ErrorList{field.Invalid(at.Child("selectors", s[0]), s[1], advice)}
		}
	}
	return found, nil
}

func multusInterface(selector string) string {
	if parts := shortSelector.FindStringSubmatch(selector); parts != nil {
		return parts[1]
	}
	var long struct{ Name, Interface, InterfaceRequest string }
	if json.Unmarshal([]byte(selector), &long) != nil || long.Name == "" {
		return ""
	}
	return cmp.Or(long.Interface, long.InterfaceRequest)
}
