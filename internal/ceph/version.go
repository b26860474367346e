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

// ParseVersion reads the output of `ceph --version`, or what String returned.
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

// Supported reports whether this is a stable version of a supported release.
func (v Version) Supported() bool { return v.Major >= 18 && v.Major <= 20 && v.Minor == 2 }

// KeyType is the only cipher that a new cluster of this version accepts.
func (v Version) KeyType() cephv1.KeyType {
	atLeast := func(major, minor, patch int) bool {
		return cmp.Or(cmp.Compare(v.Major, major), cmp.Compare(v.Minor, minor), cmp.Compare(v.Patch, patch)) >= 0
	}
	if atLeast(21, 2, 0) || (v.Major == 20 && atLeast(20, 2, 4)) || (v.Major == 19 && atLeast(19, 2, 6)) {
		return cephv1.KeyTypeAES256K
	}
	return cephv1.KeyTypeAES
}
