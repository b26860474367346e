package v1

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// ImagePattern takes an image apart into its repository, its tag with the colon, and its digest.
var ImagePattern = regexp.MustCompile(`^((?:[\w.:\[\]-]+/)?[a-z0-9._/-]*[a-z0-9])(:\w[\w.-]{0,127})?(@[a-z0-9]+:[0-9a-fA-F]{32,})?$`)

// Validate lists what cannot work.
func (c *Cluster) Validate() field.ErrorList {
	s, at := &c.Spec, field.NewPath("spec")
	_, errs := s.Network.Interfaces()
	errs = slices.Concat(errs, s.validate(at), s.validateMemory(at), s.validateDataDir(at), s.validateStorage(at.Child("storage")),
		notNegative(at.Child("maxContainerCapacity"), s.MaxContainerCapacity))
	invalid := func(name, value, mend string) { errs = append(errs, field.Invalid(at.Child(name), value, mend)) }
	switch parts := ImagePattern.FindStringSubmatch(s.EdgefsImageName); {
	case s.EdgefsImageName == "":
	case parts == nil:
		invalid("edgefsImageName", s.EdgefsImageName, "give an image, such as edgefs/edgefs:1.2.117")
	case parts[2] == "" && parts[3] != "":
		invalid("edgefsImageName", s.EdgefsImageName, "a digest does not identify the -restapi, -ui and -isgw images; put their tag before it")
	}
	if s.ServiceAccount != "" && len(validation.IsDNS1123Subdomain(s.ServiceAccount)) > 0 {
		invalid("serviceAccount", s.ServiceAccount, "give the name of a service account")
	}
	if !slices.Contains([]string{DomainDevice, DomainHost, DomainZone}, s.Domain(false)) {
		invalid("failureDomain", s.FailureDomain, "use device, host or zone")
	}
	if n := s.TrlogProcessingInterval; n != 0 && 60%n != 0 {
		invalid("trlogProcessingInterval", fmt.Sprint(n), "use a divisor of 60")
	}
	if !resurrectMode.MatchString(s.DevicesResurrectMode) {
		invalid("devicesResurrectMode", s.DevicesResurrectMode, "use restore, restoreZap or restoreZapWait, and :N after it for N further daemons on each node")
	}
	for _, component := range slices.Sorted(maps.Keys(s.Annotations)) {
		errs = append(errs, apivalidation.ValidateAnnotations(s.Annotations[component], at.Child("annotations", string(component)))...)
	}
	return errs
}

func (s *ClusterSpec) validateDataDir(at *field.Path) field.ErrorList {
	switch dir, here := s.DataDir(), at.Child("dataDirHostPath"); {
	case dir == DataDir{}:
		return field.ErrorList{field.Required(here, "set it, or dataVolumeSize")}
	case dir.HostPath != "" && dir.VolumeSize != "":
		return field.ErrorList{field.Forbidden(at.Child("dataVolumeSize"), "dataDirHostPath is set too; remove one of the two")}
	case dir.HostPath != "":
		return folder(here, s.DataDirHostPath)
	case s.Resurrection().Zap:
		return field.ErrorList{field.Forbidden(at.Child("devicesResurrectMode"), "a wipe needs dataDirHostPath, as claims are not tied to nodes; delete the old claims instead")}
	}
	return notNegative(at.Child("dataVolumeSize"), s.DataVolumeSize)
}

func folder(at *field.Path, name string) field.ErrorList {
	if !path.IsAbs(name) || path.Clean(name) == "/" || strings.ContainsAny(name, ": \t\n") || slices.Contains(strings.Split(name, "/"), "..") {
		return field.ErrorList{field.Invalid(at, name, "give an absolute path below /, without spaces, colons or ..")}
	}
	return nil
}

// overlaps reports whether one folder is, or holds, the other.
func overlaps(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

func (s *ClusterSpec) validateStorage(at *field.Path) field.ErrorList {
	storage := &s.Storage
	errs := storage.validate(at)
	paths := storage.Paths()
	for i, dir := range paths {
		here, hits := at.Child("directories").Index(i).Child("path"), func(other string) bool { return other != "" && overlaps(dir, other) }
		switch faults := folder(here, storage.Directories[i].Path); {
		case len(faults) > 0:
			errs = append(errs, faults...)
		case hits(s.DataDir().HostPath):
			errs = append(errs, field.Invalid(here, dir, "it overlaps dataDirHostPath; use a folder of its own"))
		case slices.ContainsFunc(paths[:i], hits):
			errs = append(errs, field.Invalid(here, dir, "it overlaps an earlier directory; use a folder of its own"))
		case slices.ContainsFunc([]string{"/dev", "/sys", "/proc", "/run/udev", "/opt/nedge"}, hits):
			errs = append(errs, field.Invalid(here, dir, "the targets need that path for themselves; use another"))
		}
	}
	if len(paths) > 0 && storage.SelectsDevices() {
		errs = append(errs, field.Forbidden(at.Child("directories"), "devices are selected too; remove one of the two"))
	}
	if !storage.UseAllNodes && len(storage.Nodes) == 0 {
		errs = append(errs, field.Required(at.Child("nodes"), "list the members, or set useAllNodes"))
	}
	if storage.Backend() == BackendKVS && (len(paths) == 0 || storage.UseAllNodes) {
		errs = append(errs, field.Forbidden(at.Child("config", "useRtkvsBackend"), "it needs a directory for the journals, and nodes that list their devices in place of useAllNodes"))
	}
	if storage.UseAllNodes {
		return append(errs, storage.validateTuning(at, Selection{})...)
	}
	for i, n := range storage.Nodes {
		here := at.Child("nodes").Index(i)
		errs = slices.Concat(errs, n.validate(here), storage.validateTuning(here, n.Selection))
		if n.Name == "" || slices.ContainsFunc(storage.Nodes[:i], func(other StorageNode) bool { return other.Name == n.Name }) {
			errs = append(errs, field.Invalid(here.Child("name"), n.Name, "name each node, and only once"))
		}
		if storage.Backend() == BackendKVS && ptr.Deref(n.UseAllDevices, false) {
			errs = append(errs, field.Forbidden(here.Child("useAllDevices"), "key-value disks must be named; list them under devices"))
		}
	}
	return errs
}

func (s *Selection) validate(at *field.Path) (errs field.ErrorList) {
	if _, err := regexp.Compile(s.DeviceFilter); err != nil {
		errs = append(errs, field.Invalid(at.Child("deviceFilter"), s.DeviceFilter, "give a regular expression: "+err.Error()))
	}
	for i, d := range s.Devices {
		if !strings.HasPrefix(d.Path(), "/dev/") || strings.ContainsAny(d.Path(), "^*[$ ") {
			errs = append(errs, field.Invalid(at.Child("devices").Index(i), cmp.Or(d.FullPath, d.Name), "give a name such as sdb or a fullpath under /dev; patterns go in deviceFilter"))
		}
	}
	return errs
}

func (s *StorageSpec) validateTuning(at *field.Path, own Selection) field.ErrorList {
	t, _ := s.For(own).Config.Parse()
	why := ""
	switch {
	case t.PayloadURL == "":
		return nil
	case s.Backend() != BackendDisks:
		why = "only raw disks can offload payloads; remove it"
	case t.MetadataOffload:
		why = "it does not work with useMetadataOffload; remove one of the two"
	case t.PayloadSecret == "":
		why = "it needs payloadS3Secret; name a Secret whose key cred holds KEY,SECRET"
	default:
		return nil
	}
	return field.ErrorList{field.Forbidden(at.Child("config", "payloadS3URL"), why)}
}

// Warnings are about what works, but may not be what was meant.
func (c *Cluster) Warnings() (warnings []string) {
	s := &c.Spec
	if s.Resurrection().Zap && c.Status.Backend == "" {
		warnings = append(warnings, "spec.devicesResurrectMode wipes the data that an earlier Cluster left in dataDirHostPath and on its devices")
	}
	if s.Resurrection().Zap && c.Status.Backend != "" {
		warnings = append(warnings, "spec.devicesResurrectMode wipes nothing now, and would if this Cluster were made again; remove it")
	}
	if n := s.SysMaxChunkSize; n&(n-1) != 0 {
		warnings = append(warnings, "spec.sysMaxChunkSize should be a power of two")
	}
	return warnings
}

// DashboardIP is the dashboard's external IP, or "" if none is usable.
func (s *ClusterSpec) DashboardIP() string {
	if ip, err := netip.ParseAddr(s.Dashboard.LocalAddr); err == nil && !ip.IsUnspecified() && !ip.IsLoopback() {
		return ip.String()
	}
	return ""
}
