//go:build !amd64 && !arm64

package vector

const accelerated = false

func dotLanes(a, b Vector) int32 { return int32(dotGo(a, b)) }
