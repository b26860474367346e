package device

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

// sample returns a block that ceph-osd 20.2.4 wrote. The key in complete.label has been replaced, and damaged.label
// is that block with a wrong length.
func sample(t testing.TB, name string) []byte {
	block, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return block
}

// labels.json says what any parser must make of each sample; null means an error.
func TestSampleLabels(t *testing.T) {
	g := NewWithT(t)
	var samples map[string]*Label
	g.Expect(json.Unmarshal(sample(t, "labels.json"), &samples)).To(Succeed())
	g.Expect(samples).NotTo(BeEmpty())
	for name, want := range samples {
		label, _, err := FindLabel([][]byte{sample(t, name)})
		g.Expect(label).To(Equal(want), name)
		g.Expect(err != nil).To(Equal(want == nil), name)
	}
}

func TestFindLabel(t *testing.T) {
	complete, unfinished := sample(t, "complete.label"), sample(t, "unfinished.label")
	damaged, blank := sample(t, "damaged.label"), make([]byte, LabelSize)
	beforeCeph19 := bytes.Replace(complete, []byte("multi"), []byte("other"), 1)
	anotherOSD := bytes.Clone(unfinished)
	anotherOSD[len(labelMagic)+37+6] = 1
	for name, c := range map[string]struct {
		blocks   [][]byte
		index    int
		complete bool
	}{
		"finished":                         {[][]byte{complete, complete, complete}, 0, true},
		"killed after the first label":     {[][]byte{unfinished, blank, blank}, 0, false},
		"killed before the last update":    {[][]byte{complete, complete, unfinished}, 2, false},
		"only a spare label":               {[][]byte{blank, complete, complete}, 1, true},
		"only an unfinished spare label":   {[][]byte{blank, complete, unfinished}, 2, false},
		"damaged or unread spare labels":   {[][]byte{complete, damaged, nil}, 0, true},
		"another OSD's spare label":        {[][]byte{complete, anotherOSD}, 0, true},
		"users' data that is like a label": {[][]byte{beforeCeph19, unfinished}, 0, true},
	} {
		label, index, err := FindLabel(c.blocks)
		if err != nil || label == nil || index != c.index || label.Complete != c.complete {
			t.Errorf("%s: got %+v in block %d, %v", name, label, index, err)
		}
	}
}

func FuzzFindLabel(f *testing.F) {
	f.Add(sample(f, "complete.label"))
	f.Add([]byte(labelMagic))
	f.Fuzz(func(t *testing.T, block []byte) {
		label, _, err := FindLabel([][]byte{block})
		if found := label != nil || err != nil; found != bytes.HasPrefix(block, []byte(labelMagic)) {
			t.Errorf("got %+v, %v", label, err)
		}
	})
}
