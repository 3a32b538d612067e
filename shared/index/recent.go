package index

import "encoding/binary"

const (
	recentBits  = 13  // the table fits the processor's cache, which a vocabulary does not
	recentAfter = 256 // distinct words
	maxKeyed    = 16  // bytes
)

// recentWord is an entry of the direct-mapped table in which a tokenizer finds
// most words without touching its vocabulary.
type recentWord struct {
	key        wordKey
	start, end uint32 // in wordTerms
}

// wordKey identifies a word of up to maxKeyed bytes by its size and its two
// ends, which between them cover it. The zero key is that of no word.
type wordKey struct {
	head, tail uint64
	size       int
}

func keyOf(word []byte) wordKey {
	n := len(word)
	switch {
	case n >= 8:
		return wordKey{binary.LittleEndian.Uint64(word), binary.LittleEndian.Uint64(word[n-8:]), n}
	case n >= 4:
		return wordKey{uint64(binary.LittleEndian.Uint32(word)), uint64(binary.LittleEndian.Uint32(word[n-4:])), n}
	}
	return wordKey{uint64(word[0]) | uint64(word[n/2])<<8, uint64(word[n-1]), n}
}

func (k wordKey) hash() uint64 {
	const golden = 0x9e3779b97f4a7c15
	return (k.head*golden + k.tail + uint64(k.size)) * golden >> (64 - recentBits)
}
