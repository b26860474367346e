package v1

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// The supported OSDConfig keys.
const (
	OSDConfigDeviceClass     = "deviceClass"
	OSDConfigCrushRoot       = "crushRoot"
	OSDConfigEncrypted       = "encryptedDevice"
	OSDConfigMetadataDevice  = "metadataDevice"
	OSDConfigDatabaseSize    = "databaseSizeMB"
	OSDConfigWALSize         = "walSizeMB"
	OSDConfigOSDsPerDevice   = "osdsPerDevice"
	OSDConfigInitialWeight   = "initialWeight"
	OSDConfigPrimaryAffinity = "primaryAffinity"
)

const (
	maxOSDsPerDevice = 64
	// CRUSH refuses a device with a larger weight.
	maxWeight = 1000
	// maxVolumeMiB is 1 PiB.
	maxVolumeMiB = 1 << 30
)

// OSDSettings is what the OSDConfigs of a device or a device set ask for.
// +kubebuilder:object:generate=false
type OSDSettings struct {
	DeviceClass string
	// Encrypted is nil if no config says whether to encrypt.
	Encrypted *bool
	// MetadataDevice is an absolute path, or "".
	MetadataDevice string
	// DatabaseSize and WALSize are in bytes. They are 0 if they are not set.
	DatabaseSize, WALSize int64
	// OSDsPerDevice is at least 1.
	OSDsPerDevice                  int
	InitialWeight, PrimaryAffinity *float64
}

// ParseOSDConfig merges configs, in which the later overrides the earlier. A request for encryption is never
// overridden. The problems are values that cannot be read, and their fields are config keys.
func ParseOSDConfig(levels ...OSDConfig) (s OSDSettings, problems []Unhonoured) {
	s.OSDsPerDevice = 1
	for _, config := range levels {
		for _, key := range sortedKeys(config) {
			value := strings.TrimSpace(config[key])
			if value == "" {
				continue
			}
			if hint := s.set(key, value); hint != "" {
				problems = append(problems, Unhonoured{Field: fmt.Sprintf("%s=%.32q", key, value), Hint: hint})
			}
		}
	}
	for i := range problems {
		problems[i].Support = HoldsDisks
		key, _, _ := strings.Cut(problems[i].Field, "=")
		isSize := key == OSDConfigDatabaseSize || key == OSDConfigWALSize
		if key == OSDConfigPrimaryAffinity || (isSize && s.MetadataDevice == "") {
			problems[i].Support = Ignored
		}
	}
	return s, problems
}

// set stores one value. If the value cannot be read, set says what to write instead.
func (s *OSDSettings) set(key, value string) (hint string) {
	switch key {
	case OSDConfigDeviceClass:
		s.DeviceClass = value
	case OSDConfigMetadataDevice:
		s.MetadataDevice = (&Device{Name: value}).Path()
	case OSDConfigEncrypted:
		word := strings.ToLower(value)
		on := slices.Contains([]string{"true", "yes", "on", "1"}, word)
		if !on && !slices.Contains([]string{"false", "no", "off", "0"}, word) {
			return "write true or false"
		}
		s.Encrypted = new(on || s.WantsEncryption())
	case OSDConfigOSDsPerDevice:
		count, err := strconv.Atoi(value)
		if err != nil || count < 0 || count > maxOSDsPerDevice {
			return fmt.Sprintf("write a number from 1 to %d", maxOSDsPerDevice)
		} else if count > 0 {
			s.OSDsPerDevice = count
		}
	case OSDConfigDatabaseSize:
		return parseMiB(value, &s.DatabaseSize)
	case OSDConfigWALSize:
		return parseMiB(value, &s.WALSize)
	case OSDConfigInitialWeight:
		return parseNumber(strings.TrimSuffix(strings.TrimSuffix(value, "TiB"), "Ti"), maxWeight, &s.InitialWeight)
	case OSDConfigPrimaryAffinity:
		return parseNumber(value, 1, &s.PrimaryAffinity)
	}
	return ""
}

// WantsEncryption reports whether new OSDs must be encrypted.
func (s *OSDSettings) WantsEncryption() bool { return s.Encrypted != nil && *s.Encrypted }

func parseNumber(text string, limit float64, into **float64) (hint string) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || number < 0 || number > limit {
		return fmt.Sprintf("write a number from 0 to %g", limit)
	}
	*into = &number
	return ""
}

// parseMiB reads a number of MiB, or a size with a binary unit.
func parseMiB(text string, bytes *int64) (hint string) {
	if text = strings.TrimSuffix(text, "B"); !strings.HasSuffix(text, "i") {
		text += "Mi"
	}
	// A quantity with a unit has no exponent, so it is quick to parse.
	size, err := resource.ParseQuantity(text)
	if err != nil || size.Sign() < 0 || size.CmpInt64(maxVolumeMiB<<20) > 0 {
		return "write a number of MiB, such as 30720"
	}
	*bytes = cmp.Or(size.Value(), *bytes)
	return ""
}

// Levels returns the configs of the set's OSDs, with the data template's annotations as the last config.
func (s *DeviceSet) Levels(cluster OSDConfig) []OSDConfig {
	notes := cmp.Or(s.Templates()[VolumeData], &VolumeClaimTemplate{}).Metadata.Annotations
	own := OSDConfig{
		OSDConfigDeviceClass: notes[AnnotationDeviceClass], OSDConfigInitialWeight: notes[AnnotationInitialWeight],
		OSDConfigPrimaryAffinity: notes[AnnotationPrimaryAffinity],
	}
	// The field is also false if it is omitted, so false is no request to decrypt.
	if s.Encrypted {
		own[OSDConfigEncrypted] = "true"
	}
	return []OSDConfig{cluster, s.Config, own}
}

// configProblems lists the OSD settings whose values cannot be read, or that have no effect where they stand.
func (s *StorageSpec) configProblems() (found []Unhonoured) {
	var sizes []string
	hasMetadataDevice := false
	check := func(at string, config OSDConfig, above ...OSDConfig) {
		own, problems := ParseOSDConfig(config)
		inherited, _ := ParseOSDConfig(above...)
		for _, problem := range problems {
			problem.Field = at + problem.Field
			found = append(found, problem)
		}
		if own.Encrypted != nil && !*own.Encrypted && inherited.WantsEncryption() {
			found = append(found, Unhonoured{Field: at + OSDConfigEncrypted, Support: Ignored,
				Hint: "a request for encryption cannot be overridden, so set it only on the nodes or devices that need it"})
		}
		hasMetadataDevice = hasMetadataDevice || own.MetadataDevice != ""
		if own.DatabaseSize > 0 {
			sizes = append(sizes, at+OSDConfigDatabaseSize)
		}
		if own.WALSize > 0 {
			sizes = append(sizes, at+OSDConfigWALSize)
		}
	}
	checkLevel := func(at string, selection *Selection, config OSDConfig, above OSDConfig) {
		check(at+".config.", config, above)
		for i, d := range selection.Devices {
			check(fmt.Sprintf("%s.devices[%d].config.", at, i), d.Config, above, config)
		}
	}
	checkLevel("spec.storage", &s.Selection, s.Config, nil)
	for i := range s.Nodes {
		checkLevel(fmt.Sprintf("spec.storage.nodes[%d]", i), &s.Nodes[i].Selection, s.Nodes[i].Config, s.Config)
	}
	for i := 0; i < len(sizes) && !hasMetadataDevice; i++ {
		found = append(found, Unhonoured{Field: sizes[i], Support: Ignored, Hint: "it applies only to a metadataDevice"})
	}
	for i := range s.StorageClassDeviceSets {
		_, problems := ParseOSDConfig(s.StorageClassDeviceSets[i].Levels(nil)...)
		for _, problem := range problems {
			problem.Field = fmt.Sprintf("spec.storage.storageClassDeviceSets[%d] with %s", i, problem.Field)
			found = append(found, problem)
		}
	}
	return found
}

// encryptsDisks reports whether the spec asks for encryption on any node's disk.
func (s *StorageSpec) encryptsDisks() bool {
	asks := func(n StorageNode) bool {
		levels := []OSDConfig{s.Config, n.Config}
		for _, d := range n.Devices {
			levels = append(levels, d.Config)
		}
		settings, _ := ParseOSDConfig(levels...)
		return settings.WantsEncryption() && (n.SelectsDevices() || s.SelectsDevices())
	}
	return asks(StorageNode{Selection: s.Selection}) || slices.ContainsFunc(s.Nodes, asks)
}
