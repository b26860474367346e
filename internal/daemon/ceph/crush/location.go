package crush

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// Step is one bucket on the way from a host to its root.
type Step struct{ Type, Name string }

// Location is where a node's OSDs sit in the CRUSH map, from the host upwards.
type Location []Step

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// BucketName replaces the characters of a label's value that CRUSH does not allow.
func BucketName(value string) string { return notInName.ReplaceAllString(value, "-") }

func levels() []string {
	return []string{"chassis", "rack", "row", "pdu", "pod", "room", "datacenter", "zone", "region"}
}

// labelsOf lists the node labels for a level, with the current label first.
func labelsOf(level string) []string {
	if level == "zone" || level == "region" {
		return []string{"topology.kubernetes.io/" + level, "failure-domain.beta.kubernetes.io/" + level}
	}
	return []string{"topology.rook.io/" + level}
}

// Labels lists the node labels that make up a location.
func Labels() []string {
	labels := []string{corev1.LabelHostname}
	for _, level := range levels() {
		labels = append(labels, labelsOf(level)[0])
	}
	return labels
}

// LocationOf reads a node's topology labels.
func LocationOf(node *corev1.Node, root string) Location {
	location := Location{{"host", BucketName(kube.Hostname(node))}}
	for _, level := range levels() {
		labels := labelsOf(level)
		if i := slices.IndexFunc(labels, func(label string) bool { return node.Labels[label] != "" }); i >= 0 {
			location = append(location, Step{level, BucketName(node.Labels[labels[i]])})
		}
	}
	return append(location, Step{"root", root})
}

// ParseLocation reads what String wrote.
func ParseLocation(text string) (location Location) {
	for _, pair := range strings.Fields(text) {
		level, name, _ := strings.Cut(pair, "=")
		location = append(location, Step{level, name})
	}
	return location
}

// String is the location in the syntax of Ceph's crush_location option.
func (l Location) String() string {
	pairs := make([]string, len(l))
	for i, step := range l {
		pairs[i] = step.Type + "=" + step.Name
	}
	return strings.Join(pairs, " ")
}

// Name is the bucket at one level, or "".
func (l Location) Name(level string) string {
	if i := slices.IndexFunc(l, func(s Step) bool { return s.Type == level }); i >= 0 {
		return l[i].Name
	}
	return ""
}

// Conflict says why an OSD could not start at this location, or "". CRUSH names are unique across all levels.
// The map is nil while it is not known.
func (l Location) Conflict(m *ceph.CrushMap) string {
	for i, step := range l {
		other := ""
		if j := slices.IndexFunc(l[:i], func(s Step) bool { return s.Name == step.Name }); j >= 0 {
			other = l[j].Type
		} else if m != nil && m.Bucket(step.Name) != nil {
			other = m.Bucket(step.Name).Type
		}
		if other != "" && other != step.Type {
			return fmt.Sprintf("%q would name both a %s and a %s in the CRUSH map; "+
				"change the node's topology label or config.crushRoot", step.Name, other, step.Type)
		}
	}
	return ""
}

// Narrowest selects the nodes in the location's lowest bucket above the host. found is false if that is the root.
func (l Location) Narrowest(nodes []corev1.Node) (requirement corev1.NodeSelectorRequirement, found bool) {
	for _, level := range levels() {
		if name := l.Name(level); name != "" {
			requirement = corev1.NodeSelectorRequirement{
				Key: labelsOf(level)[0], Operator: corev1.NodeSelectorOpIn, Values: []string{name},
			}
			// A bucket's name lacks the dots of the label's value, and older nodes have the deprecated label.
			for i := range nodes {
				for _, label := range labelsOf(level) {
					if value := nodes[i].Labels[label]; BucketName(value) == name {
						requirement.Key, requirement.Values[0] = label, value
						return requirement, true
					}
				}
			}
			return requirement, true
		}
	}
	return requirement, false
}
