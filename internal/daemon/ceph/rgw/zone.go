package rgw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

const (
	// LabelZone is the label with the zone's name.
	LabelZone = "rookery.io/zone"
	// ComponentZone is the type of a zone's Jobs and of their key. A zone has no daemons.
	ComponentZone cephv1.Component = "zone"
)

// Zone manages a CephObjectZone during one reconcile.
type Zone struct {
	zonePools
	zone *cephv1.CephObjectZone
	// These fields are set by findRealm.
	realm  *cephv1.CephObjectRealm
	keys   rgwadmin.Keys
	stores []*cephv1.CephObjectStore
}

// ZoneChild describes the key of a zone's Jobs.
func ZoneChild(zone *cephv1.CephObjectZone) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: zone, ChildType: ComponentZone, NameLabel: LabelZone},
		Names:    []scope.Name{{Type: ComponentZone, ID: zone.Name}},
		Entity:   func(scope.Name) string { return "client.rookery-zone." + zone.Name },
		Caps:     ceph.Caps{"mon": "allow rw", "osd": "allow rwx"},
		JobsOnly: true,
	}
}

// NewZone takes the Set that was observed for ZoneChild.
func NewZone(set child.Set, zone *cephv1.CephObjectZone) *Zone {
	// The zone's own objects do not count as data, because its Job looks for their copies in other zones.
	return &Zone{zone: zone, zonePools: newZonePools(set, zone.ZonePools(), &zone.Status.Pools, inSharedNamespace)}
}

// ZoneDigest changes with what a zone's gateways read only when they start: the realm's keys, and a pulled period.
func ZoneDigest(zone *cephv1.CephObjectZone) string {
	st := &zone.Status
	return kube.Hash([]string{st.Realm, zone.Name, st.AppliedKeys, fmt.Sprint(st.PeriodsPulled)})
}

// StoresOf lists the stores that serve a zone, by name. The objects are shared with the cache.
func StoresOf(ctx context.Context, k *kube.Client, zone *cephv1.CephObjectZone) ([]*cephv1.CephObjectStore, error) {
	var list cephv1.CephObjectStoreList
	err := k.List(ctx, &list, client.InNamespace(zone.Namespace), client.UnsafeDisableDeepCopy)
	stores := slices.DeleteFunc(kube.Items[*cephv1.CephObjectStore](&list), func(s *cephv1.CephObjectStore) bool {
		return s.ZoneName() != zone.Name || s.DeletionTimestamp != nil
	})
	slices.SortFunc(stores, func(a, b *cephv1.CephObjectStore) int { return strings.Compare(a.Name, b.Name) })
	return stores, err
}

// zonesOfRealm lists the zones of this cluster that are set up in the same realm as a zone.
func zonesOfRealm(ctx context.Context, k *kube.Client, zone *cephv1.CephObjectZone) ([]*cephv1.CephObjectZone, error) {
	var list cephv1.CephObjectZoneList
	err := k.List(ctx, &list, client.InNamespace(zone.Namespace), client.UnsafeDisableDeepCopy)
	return slices.DeleteFunc(kube.Items[*cephv1.CephObjectZone](&list), func(other *cephv1.CephObjectZone) bool {
		return other.Status.Realm != zone.Status.Realm
	}), err
}

// Ensure takes the zone's next steps.
func (z *Zone) Ensure(ctx context.Context, r *status.Report) {
	if !z.findRealm(ctx, r) || !z.realmIsShared(ctx, r) || !z.EnsureKeys(ctx, &z.zone.Status.Cephx, r) {
		return
	}
	// A dry run does not wait for the pools, so that it lists the later steps too.
	ids, exist := z.ensurePools(ctx, r)
	if !exist && !audit.DryRun(ctx) {
		return
	}
	period := z.observeSync(ctx, r)
	if len(z.zone.Status.NewerPeriodAt) > 0 {
		z.followPeriod(ctx, r)
		return
	}
	promotion, ok := z.decidePromotion(ctx, period, r)
	if ok && z.ensureSetUp(ctx, ids, promotion, r) && promotion.step == promote {
		z.finishPromotion(ctx, r)
	}
	r.ReadyMessage = "the zone is in the zone group " + z.zone.Spec.ZoneGroup + " of the realm " + z.realm.Name
}

// findRealm reads the resources around the zone, and reports whether the zone can be set up.
func (z *Zone) findRealm(ctx context.Context, r *status.Report) bool {
	namespace, group := z.zone.Namespace, &cephv1.CephObjectZoneGroup{}
	z.realm = &cephv1.CephObjectRealm{}
	found, err := z.Kube.Find(ctx, namespace, z.zone.Spec.ZoneGroup, group)
	if found && group.Spec.Realm != "" {
		found, err = z.Kube.Find(ctx, namespace, group.Spec.Realm, z.realm)
	}
	if found {
		z.stores, err = StoresOf(ctx, z.Kube, z.zone)
	}
	if z.realm.Name != "" && err == nil {
		z.keys, err = realmKeys(ctx, z.Kube, namespace, z.realm.Name)
	}
	switch have := z.zone.Status.Realm; {
	case r.Failed(err):
	case group.Name == "":
		r.Wait("NoZoneGroup", "waiting for the CephObjectZoneGroup %s", z.zone.Spec.ZoneGroup)
	case z.realm.Name == "":
		r.Wait("NoRealm", "waiting for the CephObjectRealm %s", group.Spec.Realm)
	case have != "" && have != z.realm.Name:
		r.Stall("OtherRealm", "the zone is in the realm %s, and cannot move; restore spec.realm in the "+
			"CephObjectZoneGroup %s", have, group.Name)
	case len(z.realm.Validate()) > 0 || (!usableKey.MatchString(z.keys.Access) && !audit.DryRun(ctx)):
		r.Wait("WaitingForRealm", "waiting for the CephObjectRealm %s to become Ready; see its status", z.realm.Name)
	default:
		z.placeJobs()
		return true
	}
	return false
}

// placeJobs runs the Jobs where a store's gateways run, and with their CA bundle, to reach the other zones.
func (z *Zone) placeJobs() {
	settings := &z.Builder.Settings
	settings.Placement = z.Cluster.Spec.Placement[cephv1.ComponentAll]
	if len(z.stores) > 0 {
		gateway := &z.stores[0].Spec.Gateway
		settings.Placement, settings.HostNetwork = gateway.Placement, gateway.HostNetwork
		// The status keeps the name for the Jobs that remove the zone, which run after its stores are gone.
		z.zone.Status.CABundleRef = ""
		for _, store := range z.stores {
			z.zone.Status.CABundleRef = cmp.Or(z.zone.Status.CABundleRef, store.Spec.Gateway.CABundleRef)
		}
	}
}

// realmIsShared stalls a zone whose realm is still that of a single store, because that store may delete the realm.
func (z *Zone) realmIsShared(ctx context.Context, r *status.Report) bool {
	record, err := z.Owners.Read(ctx, owner.Zone(z.realm.Name))
	if r.Failed(err) {
		return false
	}
	if record.Owner.Kind == "CephObjectStore" && z.realm.Name != z.zone.Name {
		r.Stall("NameTaken", "the realm %s belongs to the CephObjectStore %[1]s; first give that store a CephObjectZone "+
			"named %[1]s, or choose another realm", z.realm.Name)
		r.After(syncInterval)
		return false
	}
	return true
}

// endpoints lists the URLs at which other zones reach this zone.
func (z *Zone) endpoints() (urls []string) {
	for _, url := range z.zone.Spec.CustomEndpoints {
		urls = append(urls, strings.TrimRight(strings.TrimSpace(url), "/"))
	}
	for _, store := range z.stores {
		if len(z.zone.Spec.CustomEndpoints) == 0 && syncs(store) && len(store.Validate()) == 0 {
			urls = append(urls, Advertised(store).URL())
		}
	}
	return urls
}

// syncs reports whether a store's gateways copy from other zones, and let other zones copy.
func syncs(store *cephv1.CephObjectStore) bool {
	return !store.Spec.Gateway.DisableMultisiteSyncTraffic && store.Spec.Protocols.Speaks("admin")
}

func (z *Zone) request() Request {
	request := newRequest(z.spec)
	request.Operator, request.Default = z.realm.Name+"-system-user", z.realm.Spec.DefaultRealm
	request.Multisite = &Multisite{
		Realm: z.realm.Name, ZoneGroup: z.zone.Spec.ZoneGroup, Endpoints: z.endpoints(),
		PullEndpoint: strings.TrimRight(strings.TrimSpace(z.realm.Spec.Pull.Endpoint), "/"),
	}
	return request
}

// zonePod returns nil if the Secret of a store's caBundleRef is missing.
func (z *Zone) zonePod(ctx context.Context, request Request, verb string, r *status.Report) *workload.Pod {
	pod := z.jobPod(request, "zone.sh", verb)
	pod.EnvFromSecret("ROOKERY_ACCESS_KEY", realmSecret(z.realm.Name), realmAccessKey)
	pod.EnvFromSecret("ROOKERY_SECRET_KEY", realmSecret(z.realm.Name), realmSecretKey)
	files := newSecretFiles(ctx, z.Kube, z.zone.Namespace, pod, r)
	files.mountCABundle(z.zone.Status.CABundleRef)
	if files.incomplete {
		return nil
	}
	return pod
}

// realmJob has the realm's name, so that only one Job at a time changes a realm.
func (z *Zone) realmJob() string { return kube.FitName("rook-ceph-realm-" + z.realm.Name) }

// runRealmJob is RunJob, unless another zone's Job is changing the realm.
func (z *Zone) runRealmJob(ctx context.Context, purpose string, pod *workload.Pod, r *status.Report) bool {
	running := &batchv1.Job{}
	found, err := z.Kube.Find(ctx, z.zone.Namespace, z.realmJob(), running)
	if other := running.Labels[LabelZone]; !r.Failed(err) && found && other != z.zone.Name {
		r.Wait("JobRunning", "waiting for Job %s, which changes the realm for the CephObjectZone %s", running.Name, other)
		return false
	}
	return err == nil && pod != nil && z.RunJob(ctx, z.realmJob(), purpose, pod, r)
}

// ensureSetUp runs the Job whenever its input has changed, and reports whether Ceph matches the spec.
func (z *Zone) ensureSetUp(ctx context.Context, pools []int64, p promotionPlan, r *status.Report) bool {
	st, request := &z.zone.Status, z.request()
	hash := kube.Hash([]string{kube.Hash(request), kube.Hash(z.keys), kube.Hash(pools), z.Cluster.FSID})
	if st.Applied == hash && p.step != promote {
		return !r.Failed(errors.Join(z.recordPools(ctx), z.DeleteJob(ctx, z.realmJob())))
	}
	purpose := "set up the zone"
	if p.step == promote {
		purpose, request.Multisite.Promote, request.Multisite.MasterIsLost = "promote the zone", true, p.masterIsLost
		// Even a commit that fails makes the zone's gateways pause.
		z.RetryAfter = 2 * time.Minute
	}
	pod := z.zonePod(ctx, request, "ensure", r)
	if pod != nil {
		pod.RestartOnKeyChange(fmt.Sprint(hash, z.zone.Spec.Promotion.Generation))
	}
	if done := z.runRealmJob(ctx, purpose, pod, r); !done && !audit.DryRun(ctx) {
		return false
	}
	if r.Failed(z.recordPools(ctx)) {
		return false
	}
	if st.Applied != hash {
		audit.Note(ctx, "ZoneReady", "zone "+z.zone.Name, "set up the zone %s in the zone group %s of the realm %s, to "+
			"match the spec", z.zone.Name, z.zone.Spec.ZoneGroup, z.realm.Name)
	}
	st.Applied, st.AppliedKeys, st.Realm = hash, kube.Hash(z.keys), z.realm.Name
	r.Poll()
	return true
}
