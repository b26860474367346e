//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func cosiDriver() {
	It("serves a BucketClaim and a BucketAccess", func() {
		folder := os.Getenv("COSI")
		if folder == "" {
			Skip("set COSI to a folder with the files that docs/development.md lists")
		}
		lab("load", filepath.Join(folder, "driver.tar"), filepath.Join(folder, "sidecar.tar"))
		must("kubectl", "apply", "-f", filepath.Join(folder, "crds.yaml"))
		must("kubectl", "wait", "-f", filepath.Join(folder, "crds.yaml"), "--for=condition=Established")
		controller := exec.CommandContext(ctx, filepath.Join(folder, "controller"))
		controller.Env, controller.Stderr = append(os.Environ(), "POD_NAMESPACE=default"), GinkgoWriter
		Expect(controller.Start()).To(Succeed())
		DeferCleanup(func() { _ = controller.Process.Kill(); _ = controller.Wait() })

		driver := apply(&cephv1.CephCOSIDriver{ObjectMeta: named("ceph-cosi-driver")}, `spec: {deploymentStrategy: Auto,
			image: "lab.local/cosi/driver:1", objectProvisionerImage: "lab.local/cosi/sidecar:1"}`)
		Eventually(Condition(driver, "Ready")).Should(ContainAll("False ServiceAccountMissing"))
		for _, command := range regexp.MustCompile("`(kubectl .*?)`").FindAllStringSubmatch(driver.Status.Message, -1) {
			must("sh", "-c", command[1])
		}
		AwaitReady(driver)
		AwaitReady(apply(objectUser(namespace, "cosi"), `spec: {store: first, capabilities: {user: "*", bucket: "*"}}`))
		const class = `driverName: rook-ceph.ceph.objectstorage.k8s.io, metadata: {name: first}, parameters: {
			objectStoreUserSecretName: rook-ceph-object-user-first-cosi, objectStoreUserSecretNamespace: rook-ceph}`
		for _, manifest := range []string{
			"kind: BucketClass, deletionPolicy: Delete, " + class, "kind: BucketAccessClass, authenticationType: KEY, " + class,
			"kind: BucketClaim, metadata: {name: cosi}, spec: {bucketClassName: first, protocols: [s3]}",
			`kind: BucketAccess, metadata: {name: cosi},
				spec: {bucketClaimName: cosi, bucketAccessClassName: first, credentialsSecretName: cosi, protocol: s3}`,
		} {
			text := "---\n{apiVersion: objectstorage.k8s.io/v1alpha1, " + manifest + "}"
			Expect(run(strings.NewReader(text), "kubectl", "-n", "apps", "apply", "-f", "-")).NotTo(BeEmpty())
		}
		Eventually(Exists(&corev1.Secret{ObjectMeta: inApps("cosi")})).Should(BeTrue())
		var info struct {
			Spec struct {
				BucketName string
				SecretS3   struct{ Endpoint, AccessKeyID, AccessSecretKey string }
			}
		}
		Expect(json.Unmarshal(secretOf("apps", "cosi")["BucketInfo"], &info)).To(Succeed())
		keys := info.Spec.SecretS3
		Expect(s3(objectUser(namespace, "alice"),
			fmt.Sprintf(`s3.put_object(Bucket=%q, Key="k", Body=b"by COSI"); print(get(%[1]q, "k"))`, info.Spec.BucketName),
			"ENDPOINT="+keys.Endpoint, "AWS_ACCESS_KEY_ID="+keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY="+keys.AccessSecretKey)).
			To(Equal("by COSI"))
		must("kubectl", "-n", "apps", "delete", "bucketaccess/cosi", "--timeout=2m")
		Eventually(Exists(&corev1.Secret{ObjectMeta: inApps("cosi")})).Should(BeFalse())
	})
}
