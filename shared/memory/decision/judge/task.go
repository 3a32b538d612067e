package judge

import (
	"hash/crc32"
	"math"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
)

const (
	// The filter is so small that hundreds of other words match it too. So the prompt cannot
	// be recovered from it, yet a goal seldom has two words that match by chance.
	taskBytes = 32
	taskWords = 16
	// leastOfGoal is the share of a goal's words, by rarity, that must be the task's.
	leastOfGoal = 0.35
)

// ownTask matches a statement that says which task it is for.
var ownTask = lazy.Regexp(`(?i)\bfor (?:this|the) \pL|对于|针对`)

// A Task is a sketch of the work that a note was said for, as "don't add a library" does
// not name it: a Bloom filter of the first words of its prompt, and of those back to the last
// request for work.
type Task []byte

// TaskOf sketches the work that one of a case's statements was said for.
func (j Judge) TaskOf(c Case, statement string) Task {
	texts := []string{c.Text}
	if !ownTask().MatchString(statement) {
		for _, t := range slices.Backward(c.Earlier) {
			if t.Actor == client.User {
				texts = append(texts, t.Text)
			}
		}
	}
	task, room := make(Task, taskBytes), taskWords
	words := j.weights().words
	own := words.stemmed(statement).stems
	for i, text := range texts {
		for _, t := range words.tokenize(OwnWords(text)) {
			if a, b := bitsOf(t); namesWork(t) && !own[t.stem] && !task.has(t) {
				task[a/8] |= 1 << (a % 8)
				task[b/8] |= 1 << (b % 8)
				if room--; room == 0 {
					return task
				}
			}
		}
		if i+1 < len(texts) && j.asksForWork(text) { // what came before was for another task
			break
		}
	}
	if room == taskWords {
		return nil
	}
	return task
}

// asksForWork reports whether a prompt has a sentence that names something and prescribes nothing.
func (j Judge) asksForWork(prompt string) bool {
	j.Local = nil
	return slices.ContainsFunc(j.score(j.weights().words.Sentences(prompt)), func(s Statement) bool {
		return s.worth() < s.level.Note && len(NewGoal(s.Text).words) >= 2
	})
}

// A Goal is ready to be set against many memories.
type Goal struct {
	phrase *phrase
	words  []token // those that name its work
}

// NewGoal reads a goal.
func NewGoal(text string) (g Goal) {
	g.phrase = builtIn().words.stemmed(text)
	for _, t := range g.phrase.tokens {
		if namesWork(t) && !slices.ContainsFunc(g.words, func(o token) bool { return o.stem == t.stem }) {
			g.words = append(g.words, t)
		}
	}
	return g
}

// Overlap says how much a text's words and the goal's have in common, from 0 to 1. Rare
// words count for more.
func (g Goal) Overlap(text string) float64 {
	_, both := g.compare(text)
	return both
}

// compare returns how many of a text's words the goal has, and their [Goal.Overlap].
func (g Goal) compare(text string) (own overlap, both float64) {
	p := builtIn().words.stemmed(text)
	own = p.overlapWith(g.phrase)
	return own, math.Sqrt(float64(own.coverage() * g.phrase.overlapWith(p).coverage()))
}

// Touches reports whether a text has more in common with the goal than chance gives: a
// good part of their words or, however long the goal is, a rare word that matters to the text.
func (g Goal) Touches(text string) bool {
	const leastOverlap, leastRare, leastOfText = 0.12, 0.3, 0.1
	own, both := g.compare(text)
	return own.rarest > leastRare && own.coverage() > leastOfText || both > leastOverlap
}

// TakesOver returns by how much the goal is the work of a note, or 0.
func (g Goal) TakesOver(note string, task Task) float64 {
	if len(task) != taskBytes {
		return 0
	}
	own := builtIn().words.stemmed(note).stems
	var shared, total float32
	count := 0
	for _, t := range g.words {
		if total += t.weight(); own[t.stem] || task.has(t) {
			shared, count = shared+t.weight(), count+1
		}
	}
	if count < 2 {
		return 0
	}
	return float64(max(0, shared/total-leastOfGoal))
}

func namesWork(t token) bool { return t.content() && t.shape != number }

func (task Task) has(t token) bool {
	a, b := bitsOf(t)
	return task[a/8]>>(a%8)&1 == 1 && task[b/8]>>(b%8)&1 == 1
}

func bitsOf(t token) (a, b uint8) {
	sum := crc32.ChecksumIEEE([]byte(t.stem))
	return uint8(sum), uint8(sum >> 8)
}
