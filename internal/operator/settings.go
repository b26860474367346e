package operator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.uber.org/zap/zapcore"
	"k8s.io/apimachinery/pkg/util/validation"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/discovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
)

// SettingsConfigMap contains the operator's settings, in the operator's namespace.
const SettingsConfigMap = takeover.SettingsConfigMap

// Settings can change while the operator runs.
type Settings struct {
	CurrentNamespaceOnly bool
	// Namespaces lists the only namespaces to watch, separated by commas.
	Namespaces       string
	LogLevel         zapcore.Level
	AllowLoopDevices bool
	// CSINamespace is the namespace for ceph-csi-operator's resources. The default is the operator's namespace.
	CSINamespace string
	// BucketPrefix replaces the object store's namespace at the start of the bucket provisioner's name.
	BucketPrefix string
	// ClaimFields lists the keys of additionalConfig that OBCs may set besides the quotas, separated by commas.
	ClaimFields            string
	HostPathsNeedPrivilege bool
	// DiscoveryImage is the image in which EdgeFS's disk scans run. The default is NodeImage.
	DiscoveryImage string
	// NodeImage is the image that Jobs copy rookery-node from. If empty, it is the operator's own image.
	NodeImage string
	Discovery scope.Discovery
}

// watched lists the namespaces to watch. It returns nil for all namespaces.
func (s Settings) watched(own string) []string {
	switch {
	case s.CurrentNamespaceOnly:
		return []string{own}
	case s.Namespaces != "":
		return strings.Split(s.Namespaces, ",")
	default:
		return nil
	}
}

// fixed keeps only the settings whose change needs a new manager.
func (s Settings) fixed() Settings {
	s.LogLevel, s.AllowLoopDevices, s.HostPathsNeedPrivilege, s.DiscoveryImage = 0, false, false, ""
	s.NodeImage, s.Discovery = "", scope.Discovery{}
	return s
}

type setting struct {
	name     string
	fallback string
	set      func(s *Settings, value string) error
}

// checked stores a setting's text if parse accepts it.
func checked[T any](parse func(string) (T, error), field func(*Settings) *string) func(*Settings, string) error {
	return func(s *Settings, value string) error {
		_, err := parse(value)
		if err == nil {
			*field(s) = value
		}
		return err
	}
}

func knownSettings() []setting {
	boolean := func(field func(*Settings) *bool) func(*Settings, string) error {
		return func(s *Settings, value string) error {
			parsed, err := strconv.ParseBool(strings.ToLower(value))
			if err != nil {
				return errors.New("use true or false")
			}
			*field(s) = parsed
			return nil
		}
	}
	label := func(field func(*Settings) *string) func(*Settings, string) error {
		return func(s *Settings, value string) error {
			if value != "" && len(validation.IsDNS1123Label(value)) > 0 {
				return errors.New("use up to 63 lower-case letters, digits and hyphens")
			}
			*field(s) = value
			return nil
		}
	}
	text := func(field func(*Settings) *string) func(*Settings, string) error {
		return func(s *Settings, value string) error {
			*field(s) = value
			return nil
		}
	}
	// The discovery pods tolerate every taint, which includes whatever these settings list.
	tolerated := func(*Settings, string) error { return nil }
	return []setting{
		{"ROOK_ENABLE_DISCOVERY_DAEMON", "false", boolean(func(s *Settings) *bool { return &s.Discovery.Enabled })},
		{"ROOK_DISABLE_DEVICE_HOTPLUG", "false", boolean(func(s *Settings) *bool { return &s.Discovery.HotplugDisabled })},
		{"DISCOVER_PRIORITY_CLASS_NAME", "", text(func(s *Settings) *string { return &s.Discovery.PriorityClassName })},
		{"DISCOVER_AGENT_NODE_AFFINITY", "",
			checked(discovery.ParseNodeAffinity, func(s *Settings) *string { return &s.Discovery.NodeAffinity })},
		{"DISCOVER_AGENT_POD_LABELS", "",
			checked(discovery.ParsePodLabels, func(s *Settings) *string { return &s.Discovery.PodLabels })},
		{"DISCOVER_DAEMON_RESOURCES", "",
			checked(discovery.ParseResources, func(s *Settings) *string { return &s.Discovery.Resources })},
		{"DISCOVER_TOLERATION", "", tolerated}, {"DISCOVER_TOLERATION_KEY", "", tolerated},
		{"DISCOVER_TOLERATIONS", "", tolerated},
		{takeover.SettingCSINamespace, "", label(func(s *Settings) *string { return &s.CSINamespace })},
		{"ROOK_OBC_PROVISIONER_NAME_PREFIX", "", label(func(s *Settings) *string { return &s.BucketPrefix })},
		{takeover.SettingClaimFields, "", func(s *Settings, value string) error {
			names := strings.Fields(strings.ReplaceAll(value, ",", " "))
			known := append(bucketv1.Quotas(), bucketv1.BucketOwner, bucketv1.BucketPolicy, bucketv1.BucketLifecycle)
			if slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) }) {
				return errors.New("list some of " + strings.Join(known, ", "))
			}
			s.ClaimFields = strings.Join(names, ",")
			return nil
		}},
		{"ROOK_CURRENT_NAMESPACE_ONLY", "true", boolean(func(s *Settings) *bool { return &s.CurrentNamespaceOnly })},
		{"WATCH_NAMESPACE", "", func(s *Settings, value string) error {
			names := strings.Fields(strings.ReplaceAll(value, ",", " "))
			if slices.ContainsFunc(names, func(name string) bool { return len(validation.IsDNS1123Label(name)) > 0 }) {
				return errors.New("list namespace names, separated by commas")
			}
			s.Namespaces = strings.Join(names, ",")
			return nil
		}},
		{"ROOK_CEPH_ALLOW_LOOP_DEVICES", "false", boolean(func(s *Settings) *bool { return &s.AllowLoopDevices })},
		{"ROOK_HOSTPATH_REQUIRES_PRIVILEGED", "false", boolean(func(s *Settings) *bool { return &s.HostPathsNeedPrivilege })},
		{"ROOKERY_DISCOVERY_IMAGE", "", text(func(s *Settings) *string { return &s.DiscoveryImage })},
		{"ROOKERY_NODE_IMAGE", "", text(func(s *Settings) *string { return &s.NodeImage })},
		{"ROOK_LOG_LEVEL", "INFO", func(s *Settings, value string) error {
			level, known := map[string]zapcore.Level{
				"TRACE": zapcore.DebugLevel, "DEBUG": zapcore.DebugLevel, "INFO": zapcore.InfoLevel,
				"NOTICE": zapcore.InfoLevel, "WARN": zapcore.WarnLevel, "WARNING": zapcore.WarnLevel,
				"ERROR": zapcore.ErrorLevel, "CRITICAL": zapcore.ErrorLevel,
			}[strings.ToUpper(value)]
			if !known {
				return errors.New("use DEBUG, INFO, WARNING or ERROR")
			}
			s.LogLevel = level
			return nil
		}},
	}
}

// resolveSettings takes each setting from the ConfigMap, else the environment, else its default.
// An invalid value is reported. If it is in the ConfigMap, the last valid value stays; if not, the next source applies.
func resolveSettings(
	last *Settings, configMap map[string]string, getenv func(string) string,
) (s Settings, problems []string) {
	if last != nil {
		s = *last
	}
	const defaults = "the defaults"
	unknown := maps.Clone(configMap)
	for _, known := range knownSettings() {
		delete(unknown, known.name)
		for i, source := range [][2]string{
			{"the ConfigMap " + SettingsConfigMap, configMap[known.name]}, {"the environment", getenv(known.name)},
			{defaults, known.fallback},
		} {
			value := strings.TrimSpace(source[1])
			if value == "" && source[0] != defaults {
				continue
			}
			err := known.set(&s, value)
			if err != nil {
				problems = append(problems,
					fmt.Sprintf("%s is %q in %s, and is not applied; %v", known.name, value, source[0], err))
			}
			if err == nil || (i == 0 && last != nil) {
				break
			}
		}
	}
	if len(unknown) > 0 {
		names := strings.Join(slices.Sorted(maps.Keys(unknown)), ", ")
		problems = append(problems, "these settings are not supported and have no effect: "+names)
	}
	return s, problems
}
