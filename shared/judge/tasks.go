package judge

import (
	"slices"
	"strings"
)

const politely = `^(?:(?:can|could|would|will) you |please |pls |and |so |now |then |also |ok )*`

// These match a clause in lower case, with a space between its words.
var (
	// repairPattern asks for what was just described to be mended or explained.
	repairPattern = pattern(politely + `(?:(?:fix|debug|investigate|diagnose|look into|(?:take|have) a look(?: at)?)(?: it| that| this| them)?(?: please| for me)?$` +
		`|(?:find|figure|work) out wh|sort (?:it|that|this) out|any ideas?\b|what's (?:wrong|going on)|why(?: is that)?$|(?:that's|that is|this is|which is|looks like) a (?:bug|regression))|(?:帮我|帮忙)(?:修|查|看)`)

	// commissionPattern orders one thing to be made or mended.
	commissionPattern = pattern(politely + `(?:(?:build|create|implement|write|scaffold|add) (?:me )?(?:an?|(?:\w+ )?tests for)|implement|refactor|fix|debug) `)

	// errandPattern is an order that holds only once, whatever value it names.
	errandPattern = pattern(politely + `(?:get the .*ing$|(?:use|do|apply|make) the (?:same|existing) .*\bthe other\b)|\bbump the version to\b|^/[a-z-]+ (?:the|this|my)\b`)
)

// settleTasks takes the force from the clauses that belong to a task: the fault
// that it is to mend, and the details of what it is to make.
func settleTasks(clauses []clause) {
	tasked := false
	for i := range clauses {
		c := &clauses[i]
		text := c.lower()
		if c.mood < loose && repairPattern().MatchString(text) {
			dismissSymptoms(clauses[:i])
		}
		if c.cues&(standing|settles|personal|team) != 0 {
			continue
		}
		commissions := commissionPattern().MatchString(text) && !c.generalises() && !slices.ContainsFunc(c.words, word.measures)
		switch {
		case c.mood < loose:
		case errandPattern().MatchString(text), c.details(tasked):
			c.mood = errand
		case commissions && c.cues&modal == 0, c.edits(), tasked && c.instructs():
			c.mood = loose
		}
		tasked = tasked || commissions
	}
}

// dismissSymptoms makes chatter of the description that ends some clauses. What
// comes before a "but", or in an earlier sentence and about things in general,
// may be the rule that was broken.
func dismissSymptoms(clauses []clause) {
	for i, c := range slices.Backward(clauses) {
		first := c.opening()[0]
		general := c.sentence < clauses[len(clauses)-1].sentence && !first.is(function|self|points)
		if general || !c.describes() || c.cues&team != 0 || repairPattern().MatchString(c.lower()) {
			return
		}
		if c.mood >= loose {
			clauses[i].mood = chatter
		}
		if c.words[0].low == "but" {
			return
		}
	}
}

// details reports whether a clause says how a task is to turn out: "it should
// return a list", "make sure the tests pass".
func (c clause) details(tasked bool) bool {
	words := c.opening()
	checked := slices.IndexFunc(words, func(w word) bool { return w.low == "make sure" || w.low == "ensure" })
	if checked >= 0 && checked+1 < len(words) && slices.Contains([]string{"the", "it", "this"}, words[checked+1].low) {
		return tasked || cuesOf(words[:checked])&points != 0
	}
	return tasked && words[0].low == "it"
}

// instructs reports whether a clause, with no force and no choice in it, may be
// one more step of a task: "use the existing context", "cover leap years".
func (c clause) instructs() bool {
	words := c.opening()
	plain := words[0].cues == 0 && cuesOf(words)&(light|verb) == 0 && !words[0].isHan()
	return c.cues&(modal|negates) == 0 && !slices.ContainsFunc(words, word.chooses) && (plain || len(words) > 1 && words[0].is(light|verb|chore) && words[1].particular())
}

// edits reports whether a clause orders a change to one thing, and chooses nothing.
func (c clause) edits() bool {
	words := c.opening()
	if skipped := len(c.words) - len(words); skipped > 0 && c.words[skipped-1].low == "update" && words[0].particular() {
		return c.cues&modal == 0 && !slices.ContainsFunc(words, word.isQuantity) // the verb, not the "update:" that opens news
	}
	return len(words) > 2 && words[0].is(change) && !strings.HasSuffix(words[0].low, "ing") && words[1].particular() && !slices.ContainsFunc(words, word.chooses) &&
		(slices.ContainsFunc(words, word.isFile) || slices.ContainsFunc(words[2:], func(w word) bool { return w.is(chore) && !w.is(verb) }))
}

// particular reports whether a word begins the name of one thing at hand.
func (w word) particular() bool {
	return w.is(points) || w.isFile() || slices.Contains([]string{"the", "a", "an", "it", "them", "your", "the other", "the rest"}, w.low)
}

// chooses reports whether a word is a value, and no mere file.
func (w word) chooses() bool { return w.isValue() && !w.isFile() }

// measures reports whether a word is an amount with a unit.
func (w word) measures() bool { return w.isQuantity() && !w.has(number) && !w.has(version) }

// isFile reports whether a word is the name of a source file or a document.
func (w word) isFile() bool {
	dot := strings.LastIndexByte(w.raw, '.')
	return dot > 0 && (w.key == "" || w.has(place) || w.has(name)) && !w.isQuantity() && len(w.raw)-dot <= 5
}
