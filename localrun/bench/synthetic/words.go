package synthetic

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
)

// The streams of random numbers.
const (
	memories = iota + 1
	events
	goals
	prompts
	rules
	replies
	sources
	editions
)

// vocabulary is how many words there are. By Zipf's law the first is in about a
// third of all memories, and most are in a few.
const vocabulary = 50_000

// common are the most frequent words, in order. The rest are made of syllables.
var common = sync.OnceValue(func() []string {
	return strings.Fields(`service request user data error client job queue cache upload order invoice session token
		report export webhook payment account message index schema worker build release config log metric image email
		search backup cluster gateway tenant refund catalog profile ledger shipment migration dashboard alert route
		snapshot batch stream contract policy audit archive coupon checkout inventory thumbnail locale partner review`)
})

// A writer makes up the sentences of one memory, event or goal.
type writer struct {
	*rand.Rand
	zipf *rand.Zipf
}

func newWriter(stream uint64, i int) writer {
	random := rand.New(rand.NewPCG(stream, uint64(i)))
	return writer{random, rand.NewZipf(random, 1.1, 2, vocabulary-1)}
}

func word(rank int) string {
	if rank < len(common()) {
		return common()[rank]
	}
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var letters []byte
	for ; rank > 0; rank /= len(consonants) * len(vowels) {
		letters = append(letters, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(letters) + "x"
}

func (w writer) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = word(int(w.zipf.Uint64()))
	}
	return strings.Join(words, " ")
}

func (w writer) pick(options ...string) string { return options[w.IntN(len(options))] }

// A topic is what a memory is about.
type topic struct{ owner, thing, setting string }

func (t topic) String() string { return t.owner + " " + t.thing + " " + t.setting }

func (w writer) topic() topic {
	return topic{
		owner: word(len(common()) + w.IntN(vocabulary/10)), thing: w.words(1),
		setting: w.pick("timeout", "retry limit", "batch size", "quota", "pool size", "retention", "page size", "rate limit", "priority", "threshold"),
	}
}

func (w writer) decision(t topic) string {
	n := 2 + w.IntN(500)
	switch w.IntN(4) {
	case 0:
		return fmt.Sprintf("Set the %s to %d.", t, n)
	case 1:
		return fmt.Sprintf("The %s must be %d, because the %s depends on the %s.", t, n, w.words(2), w.words(2))
	case 2:
		return fmt.Sprintf("We decided to keep the %s in %s, next to the %s.", t, w.pick("Postgres", "Redis", "S3", "SQLite", "Vault", "YAML"), w.words(3))
	}
	return fmt.Sprintf("Always use %d as the %s. The %s needs the %s before each %s.", n, t, w.words(2), w.words(1+w.IntN(4)), w.words(2))
}

func (w writer) preference(t topic) string {
	return fmt.Sprintf("%s the %s in every %s.", w.pick("Always mention", "Prefer to document", "Never hard-code"), t, w.words(2))
}

func (w writer) lesson(t topic) string {
	return fmt.Sprintf("The %s test failed when the %s was too low; it passed after clearing the %s.", w.words(2), t, w.words(3))
}
