package wikipage

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The keys, or their beginnings, of [Matter.RestsOn].
const (
	ProjectKey      = "project"
	DecisionsKey    = "decisions"
	ComponentPrefix = "component:"
	ApplyingPrefix  = "applying:" // the decisions and lessons that apply to a component
	FilePrefix      = "file:"
	MemoryPrefix    = "memory:"
	OriginalPrefix  = "original:" // a file of the repository that was ingested
	SourcePrefix    = "source:"   // its copy, from the wiki's root
	PagePrefix      = "page:"     // from the wiki's root
)

// Changed names each thing in restsOn that is no longer as it was. now returns
// the digest that a key has, or "" if what it names is gone; was is for it to
// return where it cannot tell.
func Changed(restsOn map[string]string, now func(key, was string) (string, error)) ([]string, error) {
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(restsOn)) {
		digest, err := now(key, restsOn[key])
		if err != nil {
			return nil, err
		}
		if what := Describe(key); digest == "" {
			changed = append(changed, what+" (gone)")
		} else if digest != restsOn[key] {
			changed = append(changed, what)
		}
	}
	return changed, nil
}

// Describe returns the words by which [Changed] names a key.
func Describe(key string) string {
	if strings.HasPrefix(key, MemoryPrefix) {
		key, _, _ = strings.Cut(key, "@")
	} else if strings.HasPrefix(key, ApplyingPrefix) {
		return "decisions and lessons"
	}
	return strings.Replace(key, ":", " ", 1)
}

// FileDigest returns the digest of a file that has a git blob hash.
func FileDigest(hash string) string { return fmt.Sprintf("%.12s", hash) }

// SourceDigest is the same for a text whatever line ends a checkout gives it.
func SourceDigest(data []byte) string {
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}

// Sorted returns a copy in the order that pages use, which no ranking moves.
func Sorted(items []string) []string { return slices.Sorted(slices.Values(items)) }
