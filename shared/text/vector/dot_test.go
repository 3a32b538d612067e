package vector

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
)

func TestTheAssemblyAgreesWithGo(t *testing.T) {
	if !accelerated {
		t.Skip("this CPU runs only the portable code")
	}
	random := make(Vector, 5000)
	testkit.Must(rand.NewChaCha8([32]byte{}).Read(random))
	least, most := bytes.Repeat([]byte{0x80}, 4096), bytes.Repeat([]byte{0x7f}, 4096)
	for _, pair := range [][2]Vector{{random, random[777:]}, {least, least}, {least, most}} {
		for dims := 0; dims <= 4096; dims += 1 + dims/100 {
			if got, want := dot(pair[0][:dims], pair[1]), dotGo(pair[0][:dims], pair[1]); got != want {
				t.Fatalf("%d dimensions: got %d, want %d", dims, got, want)
			}
		}
	}
}
