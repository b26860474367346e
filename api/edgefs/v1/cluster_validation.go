package v1

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

// ImagePattern splits an image name into its repository, its tag with the colon, and its digest.
var ImagePattern = regexp.MustCompile(`^((?:[\w.:\[\]-]+/)?[a-z0-9._/-]*[a-z0-9])` +
	`(:\w[\w.-]{0,127})?(@[a-z0-9]+:[0-9a-fA-F]{32,})?$`)

// EdgeFS's daemons and clients do not start outside these limits.
const (
	maxReplicas, minChunkSize, maxChunkSize = 8, 256, 8 << 20
	maxZone, maxZones, maxPartitions        = 255, 29, 64
)

// Validate lists the settings that cannot work.
func (c *Cluster) Validate() field.ErrorList {
	s, at := &c.Spec, field.NewPath("spec")
	_, errs := s.Network.Interfaces()
	errs = slices.Concat(errs, s.validate(at), s.validateMemory(at), s.validateDataDir(at),
		s.validateStorage(at.Child("storage")), validateNotNegative(at.Child("maxContainerCapacity"), s.MaxContainerCapacity))
	invalid := func(name, value, advice string) { errs = append(errs, field.Invalid(at.Child(name), value, advice)) }
	switch parts := ImagePattern.FindStringSubmatch(s.EdgefsImageName); {
	case s.EdgefsImageName == "":
	case parts == nil:
		invalid("edgefsImageName", s.EdgefsImageName, "use an image name such as edgefs/edgefs:1.2.117")
	case parts[2] == "" && parts[3] != "":
		invalid("edgefsImageName", s.EdgefsImageName,
			"a digest does not identify the -restapi, -ui and -isgw images; put their tag before the digest")
	}
	if s.ServiceAccount != "" && len(validation.IsDNS1123Subdomain(s.ServiceAccount)) > 0 {
		invalid("serviceAccount", s.ServiceAccount, "use a valid ServiceAccount name")
	}
	if !slices.Contains([]string{DomainDevice, DomainHost, DomainZone}, s.Domain(false)) {
		invalid("failureDomain", s.FailureDomain, "use device, host or zone")
	}
	if n := s.TrlogProcessingInterval; n != 0 && 60%n != 0 {
		invalid("trlogProcessingInterval", fmt.Sprint(n), "use a divisor of 60")
	}
	if s.SysRepCount > maxReplicas {
		invalid("sysRepCount", fmt.Sprint(s.SysRepCount),
			fmt.Sprintf("use at most %d, which is EdgeFS's limit", maxReplicas))
	}
	if n := s.SysMaxChunkSize; n != 0 && (n < minChunkSize || n > maxChunkSize) {
		invalid("sysMaxChunkSize", fmt.Sprint(n), fmt.Sprintf("use %d to %d bytes", minChunkSize, maxChunkSize))
	}
	if !resurrectMode.MatchString(s.DevicesResurrectMode) {
		invalid("devicesResurrectMode", s.DevicesResurrectMode,
			"use restore, restoreZap or restoreZapWait, optionally followed by :N for N more daemons on each node")
	}
	for _, component := range slices.Sorted(maps.Keys(s.Annotations)) {
		here := at.Child("annotations", string(component))
		errs = append(errs, apivalidation.ValidateAnnotations(s.Annotations[component], here)...)
	}
	return errs
}

func (s *ClusterSpec) validateDataDir(at *field.Path) field.ErrorList {
	switch dir, here := s.DataDir(), at.Child("dataDirHostPath"); {
	case dir == DataDir{}:
		return field.ErrorList{field.Required(here, "set dataDirHostPath or dataVolumeSize")}
	case dir.HostPath != "" && dir.VolumeSize != "":
		return field.ErrorList{field.Forbidden(at.Child("dataVolumeSize"),
			"dataDirHostPath is set too; remove one of the two")}
	case dir.HostPath != "":
		return validateDirectory(here, s.DataDirHostPath)
	case s.Resurrection().Zap:
		return field.ErrorList{field.Forbidden(at.Child("devicesResurrectMode"),
			"a wipe needs dataDirHostPath, because PVCs are not tied to nodes; delete the old PVCs instead")}
	}
	return validateNotNegative(at.Child("dataVolumeSize"), s.DataVolumeSize)
}

func validateDirectory(at *field.Path, name string) field.ErrorList {
	hasParent := slices.Contains(strings.Split(name, "/"), "..")
	if !path.IsAbs(name) || path.Clean(name) == "/" || strings.ContainsAny(name, ": \t\n") || hasParent {
		return field.ErrorList{field.Invalid(at, name, "use an absolute path below /, without spaces, colons or ..")}
	}
	return nil
}

// overlaps reports whether two directories are the same, or one contains the other.
func overlaps(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

func (s *ClusterSpec) validateStorage(at *field.Path) field.ErrorList {
	storage := &s.Storage
	errs := storage.validate(at)
	paths := storage.Paths()
	for i, dir := range paths {
		here := at.Child("directories").Index(i).Child("path")
		overlapsDir := func(other string) bool { return other != "" && overlaps(dir, other) }
		switch invalid := validateDirectory(here, storage.Directories[i].Path); {
		case len(invalid) > 0:
			errs = append(errs, invalid...)
		case strings.ContainsAny(dir, "\"$&'()*;<>?[\\`{|"):
			errs = append(errs, field.Invalid(here, dir,
				"EdgeFS puts the path in shell commands; use a path without quotes, wildcards or other shell syntax"))
		case overlapsDir(s.DataDir().HostPath):
			errs = append(errs, field.Invalid(here, dir, "the path overlaps dataDirHostPath; use a separate directory"))
		case slices.ContainsFunc(paths[:i], overlapsDir):
			errs = append(errs, field.Invalid(here, dir, "the path overlaps an earlier entry; use a separate directory"))
		case slices.ContainsFunc([]string{"/dev", "/sys", "/proc", "/run/udev", "/opt/nedge"}, overlapsDir):
			errs = append(errs, field.Invalid(here, dir, "the targets use this path themselves; choose another"))
		}
	}
	if len(paths) > 0 && storage.SelectsDevices() {
		errs = append(errs, field.Forbidden(at.Child("directories"), "devices are selected too; remove one of the two"))
	}
	if !storage.UseAllNodes && len(storage.Nodes) == 0 {
		errs = append(errs, field.Required(at.Child("nodes"), "list the members, or set useAllNodes"))
	}
	if storage.Backend() == BackendKVS && (len(paths) == 0 || storage.UseAllNodes) {
		errs = append(errs, field.Forbidden(at.Child("config", "useRtkvsBackend"),
			"this backend needs a directory for the journals, and nodes that list their devices instead of useAllNodes"))
	}
	if storage.UseAllNodes {
		t, _ := storage.For(Selection{}).Config.Parse()
		return append(errs, t.validate(at, storage.Backend())...)
	}
	zones := sets.New[int32]()
	for i, n := range storage.Nodes {
		here := at.Child("nodes").Index(i)
		t, _ := storage.For(n.Selection).Config.Parse()
		if zones.Insert(t.Zone).Len() > maxZones {
			return append(errs, field.Forbidden(here.Child("config", "zone"),
				fmt.Sprintf("EdgeFS supports at most %d zones; put more nodes in each zone", maxZones)))
		}
		errs = slices.Concat(errs, n.validate(here), t.validate(here, storage.Backend()))
		duplicate := slices.ContainsFunc(storage.Nodes[:i], func(other StorageNode) bool { return other.Name == n.Name })
		if n.Name == "" || duplicate {
			errs = append(errs, field.Invalid(here.Child("name"), n.Name, "give every node a name, and list it only once"))
		}
		if storage.Backend() == BackendKVS && ptr.Deref(n.UseAllDevices, false) {
			errs = append(errs, field.Forbidden(here.Child("useAllDevices"),
				"key-value disks must be listed by name under devices"))
		}
	}
	return errs
}

func (s *Selection) validate(at *field.Path) (errs field.ErrorList) {
	if _, err := regexp.Compile(s.DeviceFilter); err != nil {
		errs = append(errs, field.Invalid(at.Child("deviceFilter"), s.DeviceFilter,
			"use a valid regular expression: "+err.Error()))
	}
	for i, d := range s.Devices {
		if !strings.HasPrefix(d.Path(), "/dev/") || strings.ContainsAny(d.Path(), "^*[$ ") {
			errs = append(errs, field.Invalid(at.Child("devices").Index(i), cmp.Or(d.FullPath, d.Name),
				"use a name such as sdb or a fullpath under /dev; put patterns in deviceFilter"))
		}
	}
	return errs
}

func (t *Tuning) validate(at *field.Path, backend Backend) field.ErrorList {
	why := ""
	switch {
	case t.Zone > maxZone:
		return field.ErrorList{field.Invalid(at.Child("config", "zone"), t.Zone, fmt.Sprintf("use 1 to %d", maxZone))}
	case t.PLevel > maxPartitions && backend == BackendDisks:
		return field.ErrorList{field.Invalid(at.Child("config", "rtPLevelOverride"), t.PLevel,
			fmt.Sprintf("use at most %d, which is EdgeFS's limit for a raw disk", maxPartitions))}
	case t.PayloadURL == "":
		return nil
	case backend != BackendDisks:
		why = "only raw disks can offload payloads; remove payloadS3URL"
	case t.MetadataOffload:
		why = "payloadS3URL does not work with useMetadataOffload; remove one of the two"
	case t.PayloadSecret == "":
		why = "payloadS3URL needs payloadS3Secret; name a Secret whose key cred contains KEY,SECRET"
	case t.PayloadCapacityGB == 0:
		why = "payloadS3URL needs payloadS3CapacityGB; set it to the gigabytes that each disk may store in the bucket"
	default:
		return nil
	}
	return field.ErrorList{field.Forbidden(at.Child("config", "payloadS3URL"), why)}
}

// Warnings lists the settings that are valid but probably mistakes.
func (c *Cluster) Warnings() (warnings []string) {
	s := &c.Spec
	if s.Resurrection().Zap && c.Status.Backend == "" {
		warnings = append(warnings,
			"spec.devicesResurrectMode wipes the data that an earlier Cluster left in dataDirHostPath and on its devices")
	}
	if s.Resurrection().Zap && c.Status.Backend != "" {
		warnings = append(warnings, "spec.devicesResurrectMode wipes nothing now, "+
			"but would wipe the data if this Cluster were created again; remove the field")
	}
	if n := s.SysMaxChunkSize; n&(n-1) != 0 {
		warnings = append(warnings, "spec.sysMaxChunkSize should be a power of two")
	}
	return warnings
}

// DashboardIP returns the dashboard's external IP address, or "" if dashboard.localAddr is not usable.
func (s *ClusterSpec) DashboardIP() string {
	if ip, err := netip.ParseAddr(s.Dashboard.LocalAddr); err == nil && !ip.IsUnspecified() && !ip.IsLoopback() {
		return ip.String()
	}
	return ""
}

func serveClusterWebhook(mgr ctrl.Manager) error {
	return common.Checks[*Cluster]{
		OnCreate: func(ctx context.Context, c *Cluster) field.ErrorList {
			return common.OnlyCluster(ctx, mgr.GetAPIReader(), &ClusterList{}, c)
		},
		OnUpdate: validateClusterUpdate,
	}.Serve(mgr)
}

// validateClusterUpdate refuses to change where a Cluster that has members stores its data.
func validateClusterUpdate(old, c *Cluster) (errs field.ErrorList) {
	const why = "the members store their state there; restore the old value"
	stored := old.Status.DataDir
	if stored == (DataDir{}) {
		return nil
	}
	if now := c.Spec.DataDir(); now != stored && now != old.Spec.DataDir() {
		name := "dataDirHostPath"
		if now.HostPath == stored.HostPath {
			name = "dataVolumeSize"
		}
		errs = append(errs, field.Forbidden(field.NewPath("spec", name), why))
	}
	if now := c.Spec.Storage.Backend(); now != old.Status.Backend && now != old.Spec.Storage.Backend() {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "storage"),
			fmt.Sprintf("the new selection uses the backend %s, but the members' data is in %s; restore the old selection", now,
				old.Status.Backend)))
	}
	return errs
}
