package v1

import (
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

// Kinds is the table of this group's kinds. A parent comes before its children.
func Kinds() []common.KindInfo {
	return []common.KindInfo{
		{Object: &CephCluster{}, List: &CephClusterList{}, Rules: ClusterRules, Webhook: serveClusterWebhook},
		{Object: &CephBlockPool{}, List: &CephBlockPoolList{}, Parent: "CephCluster",
			Rules: BlockPoolRules, Webhook: Checks[*CephBlockPool]{OnUpdate: validateBlockPoolUpdate}.Serve},
		{Object: &CephBlockPoolRadosNamespace{}, List: &CephBlockPoolRadosNamespaceList{}, Parent: "CephBlockPool",
			Rules: RadosNamespaceRules, Webhook: Checks[*CephBlockPoolRadosNamespace]{}.Serve},
		{Object: &CephClient{}, List: &CephClientList{}, Parent: "CephCluster",
			Rules: ClientRules, Webhook: Checks[*CephClient]{}.Serve},
		{Object: &CephFilesystem{}, List: &CephFilesystemList{}, Parent: "CephCluster",
			Rules: FilesystemRules, Webhook: Checks[*CephFilesystem]{OnUpdate: validateFilesystemUpdate}.Serve},
		{Object: &CephFilesystemSubVolumeGroup{}, List: &CephFilesystemSubVolumeGroupList{}, Parent: "CephFilesystem",
			Rules: SubVolumeGroupRules, Webhook: Checks[*CephFilesystemSubVolumeGroup]{}.Serve},
		{Object: &CephObjectRealm{}, List: &CephObjectRealmList{}, Parent: "CephCluster",
			Rules: ObjectRealmRules, Webhook: Checks[*CephObjectRealm]{}.Serve},
		{Object: &CephObjectZoneGroup{}, List: &CephObjectZoneGroupList{}, Parent: "CephObjectRealm",
			Rules: ObjectZoneGroupRules, Webhook: Checks[*CephObjectZoneGroup]{OnUpdate: validateZoneGroupUpdate}.Serve},
		{Object: &CephObjectZone{}, List: &CephObjectZoneList{}, Parent: "CephObjectZoneGroup",
			Rules: ObjectZoneRules, Webhook: Checks[*CephObjectZone]{OnUpdate: validateZoneUpdate}.Serve},
		{Object: &CephObjectStore{}, List: &CephObjectStoreList{}, Parent: "CephCluster",
			Rules: ObjectStoreRules, Webhook: Checks[*CephObjectStore]{OnUpdate: validateObjectStoreUpdate}.Serve},
		{Object: &CephObjectStoreAccount{}, List: &CephObjectStoreAccountList{}, Parent: "CephObjectStore",
			Rules: ObjectAccountRules, Webhook: Checks[*CephObjectStoreAccount]{OnUpdate: validateAccountUpdate}.Serve},
		{Object: &CephObjectStoreUser{}, List: &CephObjectStoreUserList{}, Parent: "CephObjectStore", CrossNamespace: true,
			Rules: ObjectUserRules, Webhook: Checks[*CephObjectStoreUser]{OnUpdate: validateObjectUserUpdate}.Serve},
		{Object: &CephBucketTopic{}, List: &CephBucketTopicList{}, Parent: "CephObjectStore", CrossNamespace: true,
			Rules: BucketTopicRules, Webhook: Checks[*CephBucketTopic]{OnUpdate: validateTopicUpdate}.Serve},
		{Object: &CephBucketNotification{}, List: &CephBucketNotificationList{}, Parent: "CephBucketTopic",
			CrossNamespace: true, Rules: BucketNotificationRules, Webhook: Checks[*CephBucketNotification]{}.Serve},
		{Object: &CephCOSIDriver{}, List: &CephCOSIDriverList{}, Parent: "CephObjectStore", CrossNamespace: true,
			Rules: COSIDriverRules, Webhook: Checks[*CephCOSIDriver]{}.Serve},
		{Object: &CephNFS{}, List: &CephNFSList{}, Parent: "CephCluster", Rules: NFSRules, Webhook: Checks[*CephNFS]{}.Serve},
		{Object: &CephNVMeOFGateway{}, List: &CephNVMeOFGatewayList{}, Parent: "CephBlockPool",
			Rules: NVMeOFRules, Webhook: Checks[*CephNVMeOFGateway]{OnUpdate: validateNVMeOFUpdate}.Serve},
		{Object: &CephRBDMirror{}, List: &CephRBDMirrorList{}, Parent: "CephCluster",
			Rules: RBDMirrorRules, Webhook: Checks[*CephRBDMirror]{}.Serve},
		{Object: &CephFilesystemMirror{}, List: &CephFilesystemMirrorList{}, Parent: "CephCluster",
			Rules: FilesystemMirrorRules, Webhook: Checks[*CephFilesystemMirror]{}.Serve},
	}
}

// Rules returns the support rules of every kind, by the kind's name.
func Rules() map[string][]FieldRule { return common.RulesByKind(Kinds()) }

// SetupWebhooks registers the validating webhook of every kind.
func SetupWebhooks(mgr ctrl.Manager) error { return common.ServeWebhooks(mgr, Kinds()) }
