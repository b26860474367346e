package v1

import (
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

// Kinds is the table of this group's kinds. A parent comes before its children.
func Kinds() []common.KindInfo {
	return []common.KindInfo{
		{Object: &Cluster{}, List: &ClusterList{}, Rules: clusterRules, Webhook: serveClusterWebhook},
		{Object: &NFS{}, List: &NFSList{}, Parent: "Cluster", Rules: nfsRules, Webhook: common.Checks[*NFS]{}.Serve},
		{Object: &SMB{}, List: &SMBList{}, Parent: "Cluster", Rules: smbRules, Webhook: common.Checks[*SMB]{}.Serve},
		{Object: &S3{}, List: &S3List{}, Parent: "Cluster", Rules: s3Rules, Webhook: common.Checks[*S3]{}.Serve},
		{Object: &S3X{}, List: &S3XList{}, Parent: "Cluster", Rules: s3xRules, Webhook: common.Checks[*S3X]{}.Serve},
		{Object: &SWIFT{}, List: &SWIFTList{}, Parent: "Cluster", Rules: swiftRules, Webhook: common.Checks[*SWIFT]{}.Serve},
		{Object: &ISCSI{}, List: &ISCSIList{}, Parent: "Cluster", Rules: iscsiRules, Webhook: common.Checks[*ISCSI]{}.Serve},
		{Object: &ISGW{}, List: &ISGWList{}, Parent: "Cluster", Rules: isgwRules, Webhook: common.Checks[*ISGW]{}.Serve},
	}
}

// Rules returns the support rules of every kind, by the kind's name.
func Rules() map[string][]common.FieldRule { return common.RulesByKind(Kinds()) }

// SetupWebhooks registers the validating webhook of every kind.
func SetupWebhooks(mgr ctrl.Manager) error { return common.ServeWebhooks(mgr, Kinds()) }
