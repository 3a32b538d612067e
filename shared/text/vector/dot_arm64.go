package vector

const accelerated = true

// The length of a must be a positive multiple of lanes, and b no shorter.
//
//go:noescape
func dotLanes(a, b Vector) int32
