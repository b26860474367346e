package v1

import (
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

// Kinds is the table of this group's kinds. A parent comes before its children.
func Kinds() []common.KindInfo {
	return []common.KindInfo{
		{Object: &Cluster{}, List: &ClusterList{}, HasDaemons: true,
			Rules: clusterRules, Webhook: serveClusterWebhook},
		{Object: &NFS{}, List: &NFSList{}, Parent: "Cluster", HasDaemons: true,
			Rules: nfsRules, Webhook: common.Checks[*NFS]{}.Serve},
		{Object: &SMB{}, List: &SMBList{}, Parent: "Cluster", HasDaemons: true,
			Rules: smbRules, Webhook: common.Checks[*SMB]{}.Serve},
		{Object: &S3{}, List: &S3List{}, Parent: "Cluster", HasDaemons: true,
			Rules: s3Rules, Webhook: common.Checks[*S3]{}.Serve},
		{Object: &S3X{}, List: &S3XList{}, Parent: "Cluster", HasDaemons: true,
			Rules: s3xRules, Webhook: common.Checks[*S3X]{}.Serve},
		{Object: &SWIFT{}, List: &SWIFTList{}, Parent: "Cluster", HasDaemons: true,
			Rules: swiftRules, Webhook: common.Checks[*SWIFT]{}.Serve},
		{Object: &ISCSI{}, List: &ISCSIList{}, Parent: "Cluster", HasDaemons: true,
			Rules: iscsiRules, Webhook: common.Checks[*ISCSI]{}.Serve},
		{Object: &ISGW{}, List: &ISGWList{}, Parent: "Cluster", HasDaemons: true,
			Rules: isgwRules, Webhook: common.Checks[*ISGW]{}.Serve},
	}
}

// Rules returns the support rules of every kind, by the kind's name.
func Rules() map[string][]common.FieldRule { return common.RulesByKind(Kinds()) }

// SetupWebhooks registers the validating webhook of every kind.
func SetupWebhooks(mgr ctrl.Manager) error { return common.ServeWebhooks(mgr, Kinds()) }
