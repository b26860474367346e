package service

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
)

// summary lists a resource's containers, variables and Service ports as words.
func summary[T edgefsv1.Service](t *testing.T, obj T, describe Describe[T], spec string) (words []string) {
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: a}, spec: {"+spec+"}}"), obj)).To(Succeed())
	NewWithT(t).Expect(obj.Validate()).To(BeEmpty())
	settings := &edgefsv1.SharedSettings{Image: "e:1", DataDir: edgefsv1.DataDir{HostPath: "/d"}}
	_, deployment, service := Objects(settings, obj, describe)
	for _, c := range deployment.Spec.Template.Spec.Containers {
		// The last word is the role, also of a container that first waits for its target.
		args := strings.Fields(strings.Join(c.Args, " "))
		words = append(words, c.Image+" "+args[len(args)-1])
		for _, env := range c.Env {
			words = append(words, env.Name+"="+env.Value)
		}
	}
	for _, p := range service.Spec.Ports {
		words = append(words, fmt.Sprintf("%s %d/%s", p.Name, p.Port, p.Protocol))
	}
	words = append(words, service.Spec.ExternalIPs...)
	return append(words, string(deployment.Spec.Strategy.Type), string(deployment.Spec.Template.Spec.DNSPolicy))
}

func TestEachKindIsAsItsImageExpects(t *testing.T) {
	g := NewWithT(t)
	g.Expect(summary(t, &edgefsv1.NFS{}, NFS, `relaxedDirUpdates: true`)).
		To(ContainElements("e:1 nfs", "EFSNFS_RELAXED_DIR_UPDATES=1", "grpc 49000/TCP", "mountd-udp 20048/UDP"))
	g.Expect(summary(t, &edgefsv1.SMB{}, SMB,
		`ads: {domainName: Dev.local, userSecret: s, serverName: $(X), nameservers: "192.0.2.1, 192.0.2.2"}`)).
		To(ContainElements("EFSSMB_WORKGROUP=Dev", "EFSSMB_NETBIOS_NAME=$$(X)", "EFSSMB_AD_PASSWORD=",
			"netbios-dgm-udp 138/UDP", "None"))
	g.Expect(summary(t, &edgefsv1.S3{}, S3, `s3type: s3g`)).To(ContainElement("e:1 s3"))
	g.Expect(summary(t, &edgefsv1.ISCSI{}, ISCSI, `targetParams: {maxQueueCmd: 8}`)).
		To(ContainElements(`EFSISCSI_TARGET_PARAMS={"MaxQueueCmd":8}`,
			"EFSISCSI_TARGET_NAME=iqn.2018-11.edgefs.io", "Recreate"))
	g.Expect(summary(t, &edgefsv1.ISGW{}, ISGW, `direction: receive, localAddr: "192.0.2.1:15000",
		dynamicFetchAddr: ":1", metadataOnly: versions, config: {clients: [c]}`)).To(And(
		ContainElements("e-isgw:1 isgw", "EFSISGW_DIRECTION=2", "EFSISGW_REPLICATION_TYPE=3", "EFSISGW_METADATA_ONLY=2",
			`EFSISGW_CONFIGURATION={"clients":["c"]}`, "lport 15000/TCP", "192.0.2.1"),
		Not(ContainElement(HavePrefix("dfport")))))
}

// Fault 20.
func TestTheManualHasTheRealDefaults(t *testing.T) {
	g := NewWithT(t)
	for kind, words := range map[string][]string{
		"s3": summary(t, &edgefsv1.S3{}, S3, `s3type: s3s`), "s3x": summary(t, &edgefsv1.S3X{}, S3X, ``),
		"swift": summary(t, &edgefsv1.SWIFT{}, SWIFT, ``),
		"isgw":  summary(t, &edgefsv1.ISGW{}, ISGW, `direction: send+receive, remoteURL: "ccow://b"`),
	} {
		page, err := os.ReadFile("../../../../docs/edgefs-services.md")
		g.Expect(err).NotTo(HaveOccurred())
		_, section, _ := strings.Cut(string(page), "\n## "+strings.ToUpper(kind)+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		variable := regexp.MustCompile(`(?m)^\w+(?:HTTPS?_PORT|_ADDR)=(.*)$`)
		defaults := variable.FindAllStringSubmatch(strings.Join(words, "\n"), -1)
		g.Expect(defaults).To(HaveLen(2))
		for _, value := range defaults {
			g.Expect(section).To(ContainSubstring("| `"+value[1]+"` |"), kind)
		}
	}
}
