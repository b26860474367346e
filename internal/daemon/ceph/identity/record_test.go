package identity

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestParseMons(t *testing.T) {
	const mapping = `{"node":{"a":{"Name":"n1","Hostname":"n1"},"b":{"Name":"n2","Hostname":"n2"}}}`
	g := NewWithT(t)
	parse := func(data, floating string) (Mons, error) {
		mons, _, err := parseMons(map[string]string{"data": data, "mapping": mapping}, floating)
		return mons, err
	}
	g.Expect(parse("c=192.0.2.1:3300", "c")).To(ConsistOf(HaveField("Floating", true)))
	g.Expect(parse("b=[2001:db8::1]:6789, a=192.0.2.1:3300\n", "")).
		To(WithTransform(Mons.Host, Equal("[v2:192.0.2.1:3300],[v2:[2001:db8::1]:3300,v1:[2001:db8::1]:6789]")))
	for _, data := range []string{"", "a=192.0.2.1", "a=192.0.2.1:1,a=192.0.2.2:1", "c=192.0.2.1:1", "../a=192.0.2.1:1"} {
		g.Expect(parse(data, "")).Error().
			To(BeAssignableToTypeOf(&DamagedError{}), data)
	}
}

func FuzzEndpoints(f *testing.F) {
	for _, seed := range []string{
		"a=192.0.2.1:6789,b=192.0.2.2:3300", "far-1=[fd00::1]:3300", "a=192.0.2.1:6789,a=192.0.2.2:6789",
		"a=[fe80::1%x y]:6789", "=",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if mons, ok := ParseEndpoints(text); ok {
			g := NewWithT(t)
			again, _ := ParseEndpoints(mons.Endpoints())
			g.Expect(again).To(Equal(mons))
			g.Expect(mons.Host()).To(MatchRegexp(`^[][v0-9a-f.:,/]+$`))
		}
	})
}
