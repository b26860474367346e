package v1

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// NetworkSpec chooses the network that the daemons use.
type NetworkSpec struct {
	// Provider is host or multus. Without one, the pod network is used.
	Provider string `json:"provider,omitempty"`
	// Selectors name the interfaces for the keys server and broker: eth1 on the host, or [namespace/]network@eth1 or its JSON form for Multus.
	Selectors map[string]string `json:"selectors,omitempty"`
}

// Host reports whether pods share their node's network.
func (n *NetworkSpec) Host() bool { return strings.EqualFold(n.Provider, "host") }

func (n *NetworkSpec) multus() bool { return strings.EqualFold(n.Provider, "multus") }

// Interfaces is a network as the pods get it.
// +kubebuilder:object:generate=false
type Interfaces struct {
	Server, Broker string
	// Multus is the value of its pod annotation.
	Multus string
}

var (
	// EdgeFS takes several, with semicolons between.
	interfaceNames = regexp.MustCompile(`^[\w.:-]{1,15}(;[\w.:-]{1,15})*$`)
	shortSelector  = regexp.MustCompile(`^(?:[a-z0-9-]+/)?[a-z0-9.-]+@(.+)$`)
)

// Interfaces reads the selectors. A lone one serves for both.
func (n *NetworkSpec) Interfaces() (Interfaces, field.ErrorList) {
	at := field.NewPath("spec", "network")
	server, broker := strings.TrimSpace(n.Selectors["server"]), strings.TrimSpace(n.Selectors["broker"])
	server, broker = cmp.Or(server, broker), cmp.Or(broker, server)
	switch {
	case n.Provider != "" && !n.Host() && !n.multus():
		return Interfaces{}, field.ErrorList{field.NotSupported(at.Child("provider"), n.Provider, []string{"host", "multus"})}
	case n.multus() && server == "":
		return Interfaces{}, field.ErrorList{field.Required(at.Child("selectors"), "name a network under server or broker, such as storage@net1")}
	case n.Provider == "" || server == "":
		return Interfaces{Server: "eth0", Broker: "eth0"}, nil
	}
	found := Interfaces{Server: server, Broker: broker}
	mend := "give the name of an interface, such as eth1"
	if n.multus() {
		mend = `write [namespace/]network@interface, or {"name": "network", "interface": "net1"}, and the same form for both`
		found = Interfaces{Server: multusInterface(server), Broker: multusInterface(broker), Multus: strings.Join(slices.Compact([]string{server, broker}), ", ")}
		if server[0] == '{' {
			found.Multus = "[" + found.Multus + "]"
		}
		if (server[0] == '{') != (broker[0] == '{') {
			found.Broker = ""
		}
	}
	for _, s := range [][3]string{{"server", server, found.Server}, {"broker", broker, found.Broker}} {
		if !interfaceNames.MatchString(s[2]) {
			return found, field.ErrorList{field.Invalid(at.Child("selectors", s[0]), s[1], mend)}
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
