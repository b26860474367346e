package contract

import (
	"context"

	. "github.com/onsi/gomega"
)

// devices accepts an empty list, because Ceph does not list disks without a serial number.
func devices(ctx context.Context, g *WithT, c cluster) {
	list, err := c.Devices(ctx)
	g.Expect(list, err).NotTo(BeNil())
	for _, d := range list {
		g.Expect(d.ID).NotTo(BeEmpty())
		g.Expect(d.Daemons).NotTo(ContainElement(Not(MatchRegexp(`^(osd\.\d+|mon\..+)$`))))
	}
}
