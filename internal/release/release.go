// Package release names this build.
package release

// Version is the release. The Makefile reads it from here.
const Version = "0.1.0"
