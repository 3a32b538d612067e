package app

import "cmp"

// version is stamped by the Makefile.
var version string

// Version returns the version of this build.
func Version() string { return cmp.Or(version, "devel") }
