package vector

// lanes is how many dimensions the assembly takes at a time.
const lanes = 16

// dot returns the dot product of a and as many dimensions of b.
func dot(a, b Vector) int {
	b = b[:len(a)]
	whole := len(a) / lanes * lanes
	if !accelerated || whole == 0 {
		return dotGo(a, b)
	}
	return int(dotLanes(a[:whole], b)) + dotGo(a[whole:], b[whole:])
}

func dotGo(a, b Vector) (sum int) {
	b = b[:len(a)]
	for i, x := range a {
		sum += int(int8(x)) * int(int8(b[i]))
	}
	return sum
}
