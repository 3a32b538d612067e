package vector

import "golang.org/x/sys/cpu"

var accelerated = cpu.X86.HasAVX2

// The length of a must be a positive multiple of lanes, and b no shorter.
//
//go:noescape
func dotLanes(a, b Vector) int32
