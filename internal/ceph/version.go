package ceph

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// Version is a Ceph version.
type Version struct{ Major, Minor, Patch, Build int }

var versionText = regexp.MustCompile(`(?m)^(?:ceph version )?(\d{1,4})\.(\d{1,4})\.(\d{1,4})(?:-(\d{1,9}))?`)

// ParseVersion parses the output of `ceph --version` or of Version.String.
func ParseVersion(text string) (Version, error) {
	match := versionText.FindStringSubmatch(text)
	if match == nil {
		return Version{}, fmt.Errorf("no Ceph version in %.100q", text)
	}
	var n [4]int
	for i := range n {
		n[i], _ = strconv.Atoi(match[i+1]) // digits, or empty for build 0
	}
	return Version{Major: n[0], Minor: n[1], Patch: n[2], Build: n[3]}, nil
}

func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d-%d", v.Major, v.Minor, v.Patch, v.Build)
}

// Compare orders versions.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor), cmp.Compare(v.Patch, other.Patch))
}

// Supported reports whether this is a stable version of a supported release.
func (v Version) Supported() bool { return v.Major >= 18 && v.Major <= 20 && v.Minor == 2 }

// CorruptsWithReadAffinity reports whether this version corrupts the data of clients that read the nearest replica.
func (v Version) CorruptsWithReadAffinity() bool { return v.Compare(Version{Major: 20, Minor: 2}) == 0 }

// KeyType returns the only cipher that a new cluster of this version accepts.
func (v Version) KeyType() cephv1.KeyType {
	// The oldest version of each release that has aes256k.
	oldest := map[int]Version{19: {Major: 19, Minor: 2, Patch: 6}, 20: {Major: 20, Minor: 2, Patch: 4}}
	if v.Compare(cmp.Or(oldest[v.Major], Version{Major: 21, Minor: 2})) >= 0 {
		return cephv1.KeyTypeAES256K
	}
	return cephv1.KeyTypeAES
}
