package judge

import (
	"slices"
	"strings"
)

// A mood is what a clause does.
type mood int

const (
	chatter mood = iota // it narrates, complains or says nothing
	unreal              // it asks, supposes or reports another's idea
	errand              // it is for the task at hand
	reason              // it explains
	loose               // it counts only if it changes something that is known
	rule                // it says how things are to be
)

// A clause is a run of words with one mood.
type clause struct {
	words    []word
	mark     string // the punctuation that ends it
	sentence int
	cues     cue
	mood     mood
}

// flagPattern matches around a dash that belongs to a flag, and so ends no clause.
var flagPattern = pattern("[ `]--[a-z]")

func endsSentence(mark string) bool { return mark != "" && strings.Contains(".!?\n。！？…", mark) }

// clausesOf cuts text into clauses, and finds the mood and the denials of each.
func clausesOf(text string) []clause {
	var clauses []clause
	words, sentence, from := wordsOf(text), 0, 0
	cut := func(to int, mark string) {
		if to > from {
			clauses = append(clauses, clause{words: words[from:to], mark: mark, sentence: sentence, cues: cuesOf(words[from:to])})
		}
	}
	for i, w := range words {
		switch {
		case endsSentence(w.raw):
			cut(i, w.raw)
			from, sentence = i+1, sentence+1
		case w.raw == "-" && flagPattern().MatchString(text[max(0, w.start-2):min(len(text), w.end+2)]):
		case w.isMark() && strings.Contains(",;，；、—–-()（）", w.raw):
			cut(i, w.raw)
			from = i + 1
		case (w.raw == ":" || w.raw == "：") && cuesOf(words[from:i])&(retracts|self|gripe|past) != 0 && cuesOf(words[from:i])&(standing|personal|learned) == 0:
			cut(i, w.raw)
			from = i + 1
		case w.low == "and" && i > from && i+1 < len(words) && words[i+1].is(self|team) && words[i+1].low != "our" && words[i+1].low != "my",
			w.is(joins) && i > from+1 && i+1 < len(words) && !words[i+1].is(gripe):
			cut(i, "")
			from = i
		}
	}
	cut(len(words), "")
	for i := range clauses {
		markOwners(clauses[i].words)
		deny(clauses[i].words)
		clauses[i].mood = clauses[i].weigh()
	}
	for from := 0; from < len(clauses); {
		to := from + 1
		for to < len(clauses) && clauses[to].sentence == clauses[from].sentence {
			to++
		}
		spread(clauses[from:to])
		from = to
	}
	settleTasks(clauses)
	// Beside "I've changed my mind" or "the rest stays", an order is no mere task.
	if cuesOf(words)&(retracts|partial) != 0 && cuesOf(words)&oneOff == 0 {
		for i := range clauses {
			if clauses[i].mood == errand {
				clauses[i].mood = loose
			}
		}
	}
	return clauses
}

// opening returns a clause from its first word that is not a filler.
func (c clause) opening() []word {
	words := c.words
	for len(words) > 1 && (words[0].is(filler|restates|retracts) && !words[0].is(standing) || words[0].isMark() || words[0].low == "just" || words[0].low == "actually") {
		words = words[1:]
	}
	return words
}

// spread lets a question, a supposition or a limit to this task reach the other
// clauses of its sentence.
func spread(sentence []clause) {
	last := sentence[len(sentence)-1]
	if last.mark == "?" || last.mark == "？" {
		tag := len(sentence) > 1 && len(last.words) == 1 && last.cues&(filler|agrees) != 0
		from := slices.IndexFunc(sentence, func(c clause) bool { return c.opening()[0].is(asks) || c.cues&wonders != 0 })
		first := sentence[max(from, 0)].opening()
		supposes := slices.ContainsFunc(sentence[0].words, func(w word) bool { return w.low == "if" || w.low == "如果" })
		request := len(first) > 2 && slices.Contains([]string{"can", "could", "would", "will"}, first[0].low) && last.cues&oneOff == 0 &&
			(first[1].low == "you" || slices.ContainsFunc(last.words, func(w word) bool { return w.low == "please" }))
		if from < 0 || supposes || last.words[0].isHan() && sentence[0].cues&(standing|settles) == 0 {
			from = 0
		}
		for i := from; i < len(sentence) && !tag; i++ {
			if sentence[i].mood = unreal; request && last.cues&standing != 0 {
				sentence[i].mood = rule
			} else if request && last.cues&(change|drops|reverts) != 0 {
				sentence[i].mood = loose
			}
		}
	}
	var all cue
	for _, c := range sentence {
		all |= c.cues
	}
	for i := range sentence {
		c := &sentence[i]
		switch {
		case i > 0 && (c.mood == errand || c.mood == loose) && c.cues&(oneOff|points) == 0 && sentence[i-1].mood != unreal && sentence[i-1].conditions() && sentence[i-1].opening()[0].low != "in" && sentence[i-1].opening()[0].low != "for":
			c.mood = rule
		case c.mood != unreal && c.cues&(gripe|past|oneOff) == 0 && len(termsIn(c.words)) > 0 && i+1 < len(sentence) && sentence[i+1].insists():
			c.mood = rule
		case c.mood < loose || c.cues&(standing|settles) != 0:
		case i > 0 && sentence[i-1].mood == unreal && !slices.Contains([]string{"but", "so", "please", "请"}, c.words[0].low):
			c.mood = unreal
		case i+1 < len(sentence) && sentence[i+1].mood == unreal && sentence[0].words[0].low == "if":
			c.mood = unreal
		case all&standing == 0 && (i > 0 && sentence[i-1].limits() || i+1 < len(sentence) && sentence[i+1].limits()):
			c.mood = errand
		case i > 0 && c.digresses(sentence[:i]):
			c.mood = reason
		}
	}
}

// digresses reports whether a clause is a remark on the side of one that states
// something: it has a subject of its own, and neither a value nor any force.
func (c clause) digresses(before []clause) bool {
	first := c.words[0]
	if !slices.ContainsFunc(before, func(b clause) bool { return b.mood >= loose && !b.conditions() && b.cues&(retracts|gone) == 0 }) ||
		slices.ContainsFunc(c.words, word.isValue) || c.cues&(standing|settles|drops|gone|reverts|excepts|partial) != 0 {
		return false
	}
	remark := first.low == "like" || first.is(self|points) || before[len(before)-1].mark == "(" || before[len(before)-1].mark == "（"
	return remark || c.cues&(change|permits) == 0 && !first.isHan() && !first.is(light|verb|chore|negates|modal|function|joins) && cuesOf(c.words[1:])&(light|verb) != 0 &&
		termsIn(c.words).within(termsIn(wordsIn(before))) == 0
}

// limits reports whether a clause says only that its neighbours are for now.
func (c clause) limits() bool {
	return c.cues&oneOff != 0 && len(termsIn(c.words)) <= 1 && c.cues&(gripe|past|settles) == 0
}

// insists reports whether a clause says only that its neighbour is for good.
func (c clause) insists() bool {
	return c.cues&(standing|settles) != 0 && c.mood != unreal && len(termsIn(c.words)) == 0
}
