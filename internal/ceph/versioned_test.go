package ceph

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

// mapConn answers the commands that read maps, and counts them.
type mapConn struct {
	Conn
	epoch, crushVersion int
	sent                map[string]int
}

func (m *mapConn) MonCommand(request []byte) ([]byte, error) {
	var cmd Command
	err := json.Unmarshal(request, &cmd)
	m.sent[cmd.Prefix]++
	return fmt.Appendf(nil, `{"epoch":%d,"crush_version":%d}`, m.epoch, m.crushVersion), err
}

func TestAMapIsReadOnceForEachVersion(t *testing.T) {
	g, conn := NewWithT(t), &mapConn{sent: map[string]int{}}
	client := NewClient(conn)
	for _, step := range []struct{ epoch, crushVersion, osdDumps, crushDumps int }{
		{7, 2, 1, 1}, {7, 2, 1, 1}, {8, 2, 2, 1}, {9, 3, 3, 2}, {5, 1, 4, 3},
	} {
		conn.epoch, conn.crushVersion = step.epoch, step.crushVersion
		g.Expect(client.CrushMap(t.Context())).NotTo(BeNil())
		g.Expect([]int{conn.sent["osd dump"], conn.sent["osd crush dump"]}).To(Equal([]int{step.osdDumps, step.crushDumps}))
	}
}
