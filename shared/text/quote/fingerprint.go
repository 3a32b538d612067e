package quote

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
)

// A Print recognises a text without holding its words. As with any digest, a guess at the
// whole text can be tested against it.
type Print struct {
	First    byte   `json:"first"` // of the digest of its first word, which spares most comparisons
	Words    int    `json:"words"`
	Digest   uint32 `json:"digest"`
	Anywhere bool   `json:"anywhere,omitempty"`
}

func digest(words []word) uint32 {
	var joined strings.Builder
	for _, w := range words {
		joined.WriteString(w.text + " ")
	}
	sum := sha256.Sum256([]byte(joined.String()))
	return binary.BigEndian.Uint32(sum[:])
}

// Prints returns those of the texts that the set finds, in no order.
func (s *Set) Prints() (prints []Print) {
	for _, patterns := range s.sought {
		for _, p := range patterns {
			prints = append(prints, Print{byte(digest(p.words[:1])), len(p.words), digest(p.words), p.anywhere})
		}
	}
	return prints
}

// Recognize has the set find each stretch of a text that has one of some prints.
func (s *Set) Recognize(prints []Print, text string) {
	words, known := split(text), map[Print]bool{}
	for i := range words {
		first := byte(digest(words[i : i+1]))
		for _, p := range prints {
			if end := i + p.Words; p.First == first && !known[p] && end <= len(words) && digest(words[i:end]) == p.Digest {
				add(s.sought, text[words[i].start:words[end-1].end], words[i:end], p.Anywhere)
				known[p] = true
			}
		}
	}
}
