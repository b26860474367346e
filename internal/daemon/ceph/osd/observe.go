package osd

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/discovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/redact"
)

const maxLogged = 16 << 10

// provisioner does the I/O of one reconcile.
type provisioner struct {
	*state
	kube     *kube.Client
	registry *disks.Registry
	// view is nil while there is no quorum.
	view              *View
	persistentVolumes func() (disks.Volumes, error)
	// recordPending stores the planner's pending OSDs, once.
	recordPending func() error
}

// observe fills in the state. It also stores the reports of the nodes' finished Jobs, and deletes those Jobs.
func (p *provisioner) observe(ctx context.Context, r *status.Report) (err error) {
	if p.inventories, err = loadInventories(ctx, p.kube, p.c, p.memory); err != nil {
		return err
	}
	if p.reservations, err = p.registry.List(ctx); err != nil {
		return err
	}
	if p.fingerprints, err = discovery.Fingerprints(ctx, p.kube, p.c, p.snap); err != nil {
		return err
	}
	if p.volumes, err = loadVolumes(ctx, p.kube, p.c, p.snap); err != nil {
		return err
	}
	if p.keys, err = diskkey.Load(ctx, p.kube, p.c, p.snap, encryptedPVCs(p.c, p.volumes)); err != nil {
		return err
	}
	var secrets corev1.SecretList
	namespace, ours := client.InNamespace(p.c.Namespace), client.MatchingLabels(p.c.Owner().Selector())
	if err := p.kube.List(ctx, &secrets, namespace, ours, client.UnsafeDisableDeepCopy); err != nil {
		return fmt.Errorf("list the cluster's Secrets: %w", err)
	}
	for _, secret := range kube.Items[*corev1.Secret](&secrets) {
		if secret.Labels[diskkey.LabelCopy] != "" {
			p.keyCopies = append(p.keyCopies, secret.Name)
		} else if metav1.IsControlledBy(secret, p.c.Object) {
			p.secrets = append(p.secrets, secret.Name)
			p.lockboxes[secret.Name] = secret.Annotations[annotationKeyGeneration]
		}
	}
	if v := p.view; v != nil {
		p.setCeph(v.OSDs, v.Crush, v.MgrAvailable)
		p.health, p.domains = v.DiskHealth, v.Domains
		if p.pending, err = ceph.LoadRecord[pendingOSDs](ctx, v.Client, pendingKey); err != nil {
			return err
		}
		if p.migration, err = ceph.LoadRecord[migration](ctx, v.Client, migrationKey); err != nil {
			return err
		}
		p.c = p.withMigration()
	}
	p.observeJobs(ctx)
	p.collectReports(ctx, r)
	// A deleted Node sees no disk, and its OSDs are known from their Deployments.
	maps.DeleteFunc(p.inventories, func(name string, _ *inventory) bool { return p.snap.Node(name) == nil })
	r.Failed(p.observeOtherClusters(ctx))
	return nil
}

func (p *provisioner) observeJobs(ctx context.Context) {
	// Each Job is shown only its own pods, so that the work stays linear in the number of OSDs.
	pods := map[types.UID][]*corev1.Pod{}
	for _, pod := range p.snap.PodsOfApp(JobApp) {
		if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
			pods[owner.UID] = append(pods[owner.UID], pod)
		}
	}
	for i := range p.snap.Jobs {
		if object := &p.snap.Jobs[i]; object.Labels[scope.LabelApp] == JobApp {
			runner := job.Runner{Kube: p.kube, Jobs: p.snap.Jobs[i : i+1], Pods: pods[object.UID], Now: p.snap.Now}
			p.jobs[object.Name] = runner.Observe(ctx, object.Name)
		}
	}
}

// collectReports reads the logs of all finished Jobs concurrently.
func (p *provisioner) collectReports(ctx context.Context, r *status.Report) {
	type result struct {
		job       job.State
		report    device.Report
		inventory *inventory
	}
	var results []*result
	for _, j := range p.jobs {
		if j.Finished() && j.Object.DeletionTimestamp == nil {
			results = append(results, &result{job: j})
		}
	}
	errs := ceph.Concurrently(results, func(res *result) (err error) {
		if nodeOf(res.job) != "" {
			res.inventory, err = p.collect(ctx, res.job)
		} else if res.report, err = p.readReport(ctx, res.job); err != nil {
			res.report.Failures, err = map[string]string{pvcPath(device.Data): err.Error()}, nil
		}
		return err
	})
	for i, res := range results {
		if name := res.job.Object.Name; nodeOf(res.job) == "" {
			p.reports[name] = res.report
		} else if !r.Failed(errs[i]) {
			p.inventories[res.inventory.Node] = res.inventory
			delete(p.jobs, name)
		}
	}
}

// readReport returns the report of a finished Job, or the reason why there is none.
func (p *provisioner) readReport(ctx context.Context, j job.State) (device.Report, error) {
	if j.Phase == job.Failed {
		return device.Report{}, errors.New(redact.Keys(j.Problem.Text))
	}
	if j.Pod == nil {
		return device.Report{}, errors.New("its pod was deleted")
	}
	report, output, err := disks.ReadReport(ctx, p.kube, j.Pod)
	if len(report.Failures) > 0 && nodeOf(j) != "" {
		// The Job is about to be deleted, and its log with it.
		logr.FromContextOrDiscard(ctx).Info("a disk could not be formatted",
			"node", nodeOf(j), "output", kube.Shorten(redact.Keys(output), maxLogged))
	}
	return report, err
}
