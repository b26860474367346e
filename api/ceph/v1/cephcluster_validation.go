package v1

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/rookery-io/rookery/api/common"
)

var (
	noWhiteSpace  = regexp.MustCompile(`^[^ \t\r\n]*$`)
	configSection = regexp.MustCompile(`^[^\s\[\]]+$`)
	// Ceph's registry moves tags such as v20 and v20.2 to each new version. No tag means latest.
	movingTag = regexp.MustCompile(`^(|latest.*|v?\d{1,2}(\.\d+)?)$`)
	// Ceph 20.2.0 corrupts the data of clients that use read affinity.
	readAffinityUnsafeTag = regexp.MustCompile(`^v?20\.2\.0(\D|$)`)
)

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (c *CephCluster) Validate() field.ErrorList {
	s, at := &c.Spec, field.NewPath("spec")
	if s.External.Enable {
		return slices.Concat(s.Monitoring.validateExternalMgrs(at.Child("monitoring", "externalMgrEndpoints")),
			s.Backup.validate(at.Child("backup")))
	}
	image, imageAt := s.CephVersion.Image, at.Child("cephVersion", "image")
	checks, checksAt := &s.HealthCheck.DaemonHealth, at.Child("healthCheck", "daemonHealth")
	return slices.Concat(
		validateRequired(imageAt, image, "set a Ceph container image"),
		validateMatch(imageAt, image, noWhiteSpace, "remove the white space"),
		s.validateDataDir(at.Child("dataDirHostPath")),
		s.validateMons(at.Child("mon")),
		s.Network.validate(at.Child("network")),
		s.Mgr.validate(at.Child("mgr")),
		s.Storage.validate(at.Child("storage")),
		s.validateConfig(at),
		s.validatePods(at),
		validateDuration(at.Child("monitoring", "interval"), s.Monitoring.Interval),
		validateDuration(checksAt.Child("status", "interval"), checks.Status.Interval),
		validateDuration(checksAt.Child("mon", "interval"), checks.Mon.Interval),
		validateDuration(checksAt.Child("mon", "timeout"), checks.Mon.Timeout),
		validateDuration(checksAt.Child("osd", "interval"), checks.OSD.Interval),
		s.validateLifecycle(at),
		s.Backup.validate(at.Child("backup")),
	)
}

func (s *ClusterSpec) validateLifecycle(at *field.Path) field.ErrorList {
	drain, drainAt := &s.DisruptionManagement, at.Child("disruptionManagement")
	errs := slices.Concat(
		validateRegexp(drainAt.Child("pgHealthyRegex"), drain.PGHealthyRegex, `^active\+clean`),
		validateNotNegative(drainAt.Child("osdMaintenanceTimeout"), drain.OSDMaintenanceTimeout,
			"use a positive number of minutes, or 0 for the default of 30"),
		validateNotNegative(at.Child("waitTimeoutForHealthyOSDInMinutes"), s.WaitTimeoutForHealthyOSDInMinutes,
			"use a positive number of minutes, or 0 for the default of 10"))
	if x := s.Security.Cephx; len(x.AllowedCiphers) > 0 && x.Daemon.KeyType != "" &&
		!slices.Contains(x.AllowedCiphers, x.Daemon.KeyType) {
		errs = append(errs, field.Invalid(at.Child("security", "cephx", "daemon", "keyType"), x.Daemon.KeyType,
			"the daemons could not authenticate with this key type; add the type to allowedCiphers, or remove keyType"))
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (c *CephCluster) Warnings() []string {
	if c.Spec.External.Enable {
		return nil
	}
	warnings := append(c.Spec.Storage.warnings(field.NewPath("spec", "storage")), c.Spec.imageWarnings()...)
	if c.Spec.CleanupPolicy.Confirmed() {
		warnings = append(warnings,
			"spec.cleanupPolicy.confirmation is set: deleting this CephCluster destroys all of its data")
	}
	if c.Spec.Network.DualStack {
		warnings = append(warnings, "spec.network.dualStack gives each OSD two addresses, which the kernel's RBD and "+
			"CephFS clients refuse; remove the field, or mount volumes with rbd-nbd and ceph-fuse")
	}
	if c.Spec.RBDMirroring.Workers > 0 {
		warnings = append(warnings, "spec.rbdMirroring.workers is deprecated; "+
			"create a CephRBDMirror, which takes over the daemons, and remove the field")
	}
	x := &c.Spec.Security.Cephx
	return slices.Concat(warnings, x.Daemon.warnings("spec.security.cephx.daemon"),
		x.CSI.warnings("spec.security.cephx.csi"), x.RBDMirrorPeer.warnings("spec.security.cephx.rbdMirrorPeer"))
}

func (s *ClusterSpec) imageWarnings() (warnings []string) {
	name, _, hasDigest := strings.Cut(s.CephVersion.Image, "@")
	_, tag, _ := strings.Cut(path.Base(name), ":")
	if name != "" && !hasDigest && movingTag.MatchString(tag) {
		warnings = append(warnings, "spec.cephVersion.image has a tag that moves, so nodes may pull different "+
			"Ceph versions without upgrade checks; use a full version such as v20.2.4, or a digest")
	}
	if s.CSI.ReadAffinity.Enabled && readAffinityUnsafeTag.MatchString(tag) {
		warnings = append(warnings, "spec.csi.readAffinity corrupts data on Ceph 20.2.0, which spec.cephVersion.image "+
			"names, and mounted volumes keep the option until they are mounted again; use 20.2.1 or later")
	}
	return warnings
}

func (s *ClusterSpec) validateDataDir(at *field.Path) field.ErrorList {
	if s.DataDirHostPath == "" {
		if s.monsUseOnlyPVCs() {
			return nil
		}
		return field.ErrorList{field.Required(at,
			"the mons would lose their data when their pods are deleted; set a directory such as /var/lib/rook")}
	}
	dir := path.Clean(s.DataDirHostPath)
	for _, taken := range []string{"/etc/ceph", "/rook", "/var/log/ceph", "/dev", "/proc", "/sys"} {
		if dir == "/" || dir == taken || strings.HasPrefix(dir, taken+"/") {
			return field.ErrorList{field.Invalid(at, s.DataDirHostPath,
				"this directory is reserved; use a directory such as /var/lib/rook")}
		}
	}
	if slices.Contains(strings.Split(s.DataDirHostPath, "/"), "..") {
		return field.ErrorList{field.Invalid(at, s.DataDirHostPath, `write the path without ".."`)}
	}
	return nil
}

func (m *MonitoringSpec) validateExternalMgrs(at *field.Path) (errs field.ErrorList) {
	for i, endpoint := range m.ExternalMgrEndpoints {
		if _, err := netip.ParseAddr(strings.TrimSpace(endpoint.IP)); err != nil && endpoint.IP != "" {
			errs = append(errs, field.Invalid(at.Index(i).Child("ip"), endpoint.IP, "write an IP address without a port"))
		}
	}
	return errs
}

func (m *MgrSpec) validate(at *field.Path) (errs field.ErrorList) {
	enabled := map[string]bool{}
	for i, module := range m.Modules {
		name := at.Child("modules").Index(i).Child("name")
		was, listed := enabled[module.Name]
		switch {
		case module.Name == "" && module.Enabled:
			errs = append(errs, field.Required(name, "name the module"))
		case listed && was != module.Enabled:
			errs = append(errs, field.Invalid(name, module.Name,
				"the module is listed as both enabled and disabled; keep one entry"))
		}
		enabled[module.Name] = module.Enabled
	}
	return errs
}

func (s *ClusterSpec) validateConfig(at *field.Path) field.ErrorList {
	errs := slices.Concat(
		validateOptionNames(at.Child("cephConfig"), s.CephConfig),
		validateOptionNames(at.Child("cephConfigFromSecret"), s.CephConfigFromSecret))
	for _, section := range sortedKeys(s.CephConfigFromSecret) {
		refs := s.CephConfigFromSecret[section]
		errs = append(errs, validateSecretKeys(at.Child("cephConfigFromSecret").Key(section), refs)...)
	}
	return errs
}

func validateOptionNames[V any](at *field.Path, config map[string]map[string]V) (errs field.ErrorList) {
	for _, section := range sortedKeys(config) {
		errs = append(errs, validateMatch(at, section, configSection,
			"write the section without spaces or brackets, such as global or osd.3")...)
		for name := range config[section] {
			if strings.TrimSpace(name) == "" {
				errs = append(errs, field.Required(at.Key(section), "an option has no name; name or remove the option"))
			}
		}
	}
	return errs
}

func (s *ClusterSpec) validatePods(at *field.Path) (errs field.ErrorList) {
	for _, c := range sortedKeys(s.Labels) {
		errs = append(errs, metavalidation.ValidateLabels(s.Labels[c], at.Child("labels").Key(string(c)))...)
	}
	for _, c := range sortedKeys(s.Annotations) {
		errs = append(errs, apivalidation.ValidateAnnotations(s.Annotations[c], at.Child("annotations").Key(string(c)))...)
	}
	for _, c := range sortedKeys(s.Resources) {
		errs = append(errs, validateResources(at.Child("resources").Key(string(c)), s.Resources[c])...)
	}
	return sortErrors(errs)
}

// Permits reports whether keys of a type may authenticate.
func (s *ClusterCephxSpec) Permits(keyType KeyType) bool {
	return len(s.AllowedCiphers) == 0 || slices.Contains(s.AllowedCiphers, keyType)
}

func serveClusterWebhook(mgr ctrl.Manager) error {
	reader := mgr.GetAPIReader() // the cache may cover only one namespace
	return Checks[*CephCluster]{
		OnCreate: func(ctx context.Context, c *CephCluster) field.ErrorList {
			return common.OnlyCluster(ctx, reader, &CephClusterList{}, c)
		},
		OnDelete: func(ctx context.Context, c *CephCluster) error { return refuseForegroundDeletion(ctx, reader, c) },
	}.Serve(mgr)
}

// refuseForegroundDeletion refuses a foreground deletion of a cluster that owns PVCs, as Rook's clusters do until they
// are taken over. The garbage collector would delete the PVCs before a finalizer could protect them.
func refuseForegroundDeletion(ctx context.Context, reader client.Reader, c *CephCluster) error {
	request, _ := admission.RequestFromContext(ctx) // without a request there are no options
	var options metav1.DeleteOptions
	_ = json.Unmarshal(request.Options.Raw, &options) // without options, the policy is not foreground
	if ptr.Deref(options.PropagationPolicy, "") != metav1.DeletePropagationForeground {
		return nil
	}
	var pvcs corev1.PersistentVolumeClaimList
	if err := reader.List(ctx, &pvcs, client.InNamespace(c.Namespace)); err != nil {
		return fmt.Errorf("list the PVCs that a foreground deletion would delete: %w", err)
	}
	for i := range pvcs.Items {
		if metav1.IsControlledBy(&pvcs.Items[i], c) {
			return fmt.Errorf("a foreground deletion of the CephCluster %s would delete the PVC %s and its data; "+
				"delete the CephCluster with --cascade=background", c.Name, pvcs.Items[i].Name)
		}
	}
	return nil
}
