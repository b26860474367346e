package v1

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Ceph's two networks, which are the keys of spec.network.selectors.
const (
	NetworkPublic  = "public"
	NetworkCluster = "cluster"
)

const providerMultus = "multus"

var (
	shortAttachment = regexp.MustCompile(`^(?:([a-z0-9-]+)/)?([a-z0-9.-]+)(?:@(.+))?$`)
	interfaceName   = regexp.MustCompile(`^[A-Za-z0-9_.-]{0,15}$`)
)

// Attachment is an entry of the annotation with which a pod asks Multus for networks.
// +kubebuilder:object:generate=false
type Attachment struct {
	Namespace, Name, Interface string
	// written has all fields of an entry that was written as JSON, including those that only Multus reads.
	written map[string]json.RawMessage
}

// UnmarshalJSON reads an entry.
func (a *Attachment) UnmarshalJSON(text []byte) error {
	var named struct{ Namespace, Name, Interface, InterfaceRequest string }
	err := errors.Join(json.Unmarshal(text, &named), json.Unmarshal(text, &a.written))
	a.Namespace, a.Name, a.Interface = named.Namespace, named.Name, cmp.Or(named.Interface, named.InterfaceRequest)
	return err
}

// MarshalJSON writes an entry.
func (a Attachment) MarshalJSON() ([]byte, error) {
	fields := map[string]json.RawMessage{}
	maps.Copy(fields, a.written)
	for key, value := range map[string]string{"namespace": a.Namespace, "name": a.Name, "interface": a.Interface} {
		if value != "" {
			fields[key] = fmt.Appendf(nil, "%q", value)
		}
	}
	return json.Marshal(fields)
}

// ParseAttachments reads Multus' annotation: a JSON list or object, or a comma-separated list of
// [NAMESPACE/]NAME[@INTERFACE]. namespace is the default.
func ParseAttachments(text, namespace string) (list []Attachment, err error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
	case text[0] == '{':
		err = json.Unmarshal([]byte("["+text+"]"), &list)
	case text[0] == '[':
		err = json.Unmarshal([]byte(text), &list)
	default:
		for entry := range strings.SplitSeq(text, ",") {
			parts := shortAttachment.FindStringSubmatch(strings.TrimSpace(entry))
			if parts == nil {
				return nil, fmt.Errorf("%q is not the name of a NetworkAttachmentDefinition", entry)
			}
			list = append(list, Attachment{Namespace: parts[1], Name: parts[2], Interface: parts[3]})
		}
	}
	for i, a := range list {
		if !shortAttachment.MatchString(strings.TrimPrefix(a.Namespace+"/"+a.Name, "/")) ||
			!interfaceName.MatchString(a.Interface) {
			return nil, fmt.Errorf("entry %d has no valid name, namespace or interface", i+1)
		}
		list[i].Namespace = cmp.Or(a.Namespace, namespace)
	}
	return list, err
}

// Attachment returns the Multus attachment of the public or the cluster network, or nil if that network has none.
// Unless the selector names an interface, the interface has the name of the network.
func (n *NetworkSpec) Attachment(network, namespace string) *Attachment {
	list, err := ParseAttachments(n.Selectors[network], namespace)
	if n.Provider != providerMultus || err != nil || len(list) != 1 {
		return nil
	}
	list[0].Interface = cmp.Or(list[0].Interface, network)
	return &list[0]
}

func (n *NetworkSpec) validateMultus(at *field.Path) (errs field.ErrorList) {
	if n.Provider != providerMultus {
		return nil
	}
	if n.HostNetwork {
		errs = append(errs, field.Forbidden(at.Child("hostNetwork"), "the provider is multus; remove one of the two"))
	}
	for _, network := range []string{NetworkPublic, NetworkCluster} {
		selector, at := n.Selectors[network], at.Child("selectors", network)
		if list, err := ParseAttachments(selector, ""); err != nil {
			errs = append(errs, field.Invalid(at, selector, err.Error()+"; write NAMESPACE/NAME"))
		} else if len(list) > 1 {
			errs = append(errs, field.Invalid(at, selector, "name only one NetworkAttachmentDefinition"))
		}
	}
	switch public, cluster := n.Attachment(NetworkPublic, ""), n.Attachment(NetworkCluster, ""); {
	case len(errs) > 0:
	case public == nil && cluster == nil:
		errs = append(errs, field.Required(at.Child("selectors"),
			"name a NetworkAttachmentDefinition for public, cluster or both"))
	case public != nil && cluster != nil && public.Interface == cluster.Interface:
		errs = append(errs, field.Invalid(at.Child("selectors"), public.Interface, "give each network its own interface"))
	}
	return errs
}
