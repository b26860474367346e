package plugin

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

// scripted returns a bridge whose script gives these replies and then fails, and the requests that the script gets.
func scripted(replies ...string) (ceph.Conn, chan string) {
	requests := make(chan string, len(replies))
	return newBridge(startStream(func(stream io.ReadWriter) error {
		for lines := bufio.NewScanner(stream); len(replies) > 0 && lines.Scan(); replies = replies[1:] {
			requests <- lines.Text()
			_, _ = fmt.Fprintln(stream, replies[0])
		}
		return errors.New("the pod is gone")
	})), requests
}

func TestBridgeReadsRBD(t *testing.T) {
	g := NewWithT(t)
	conn, requests := scripted(`{"result":null}`, `{"result":{"MonHost":"m","Key":null}}`,
		`{"result":[{"uuid":"u","direction":"rx-tx","client_name":"c"}]}`, `{"code":2}`)
	rbd, err := conn.OpenRBD("blocks", "tenant")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(<-requests).To(ContainSubstring("OpenRBD"))
	g.Expect(rbd.PeerAccess("u")).To(Equal(ceph.PeerAccess{MonHost: "m"}))
	g.Expect(<-requests).
		To(MatchJSON(`{"call":"PeerAccess","argument":"u","mon":"","pool":"blocks","namespace":"tenant"}`))
	g.Expect(rbd.Peers()).To(ConsistOf(cephv1.MirrorPeer{UUID: "u", Direction: ceph.PeerRxTx, ClientName: "c"}))
	_, err = conn.OpenRBD("absent", "")
	g.Expect(err).To(MatchError(syscall.ENOENT))
	g.Expect(rbd.MirrorMode()).Error().To(MatchError("the pod is gone"))
}

func TestBridgeSendsNoWrite(t *testing.T) {
	g := NewWithT(t)
	conn, requests := scripted(`{"result":null}`, `{"result":""}`)
	defer conn.Close()
	rbd, err := conn.OpenRBD("blocks", "")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(conn.MonCommand([]byte(`{"prefix":"osd pool create"}`))).Error().NotTo(HaveOccurred())
	g.Expect(requests).To(HaveLen(1))
	g.Expect(rbd.CreateNamespace("tenant")).To(Succeed())
	g.Expect(requests).To(HaveLen(1))
}

func TestBridgeListsObjectsInPages(t *testing.T) {
	g := NewWithT(t)
	const first, second = `{"result":[{"Namespace":"n","Name":"a"}]}`, `{"result":[{"Name":"b"}]}`
	conn, _ := scripted(first, second, `{"result":[]}`, first, first, `{"code":110}`)
	var seen []string
	list := func(more bool) error {
		return conn.Objects("p", func(namespace, name string) bool { seen = append(seen, namespace+"/"+name); return more })
	}
	g.Expect(list(true)).To(Succeed())
	g.Expect(list(false)).To(Succeed())
	g.Expect(seen).To(Equal([]string{"n/a", "/b", "n/a"}))
	g.Expect(list(true)).To(MatchError(syscall.ETIMEDOUT))
}
