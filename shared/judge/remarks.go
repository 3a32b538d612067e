package judge

import (
	"slices"
	"strings"
)

// laments reports whether a clause tells of what someone is unable to do
// ("customers can't log in"), which reads like a ban ("guests can't edit posts").
// A ban has an object or a limit, and is not about the speaker's own people.
func (c clause) laments() bool {
	words := c.opening()
	at := slices.IndexFunc(words, func(w word) bool { return w.low == "can't" || w.low == "cannot" || w.low == "won't" })
	if at < 1 || c.cues&(standing|settles|excepts|change) != 0 {
		return false
	}
	rest := words[at+1:]
	if slices.ContainsFunc(rest, func(w word) bool {
		return w.isQuantity() || w.is(light|negates) || w.low == "until" || w.low == "before"
	}) {
		return false
	}
	perceives := len(rest) > 0 && slices.Contains(strings.Fields("find tell figure understand reach connect reproduce afford cope handle load start"), rest[0].low)
	return perceives || len(termsIn(rest)) < 2 || words[0].is(self) || slices.ContainsFunc(words, func(w word) bool { return w.low == "our" })
}

// housekeeps reports whether an order handles the things of the day's work: a
// chat thread, a screenshot, a breakpoint.
func (c clause) housekeeps() bool {
	words := c.opening()
	if !words[0].is(chore|light|verb|drops) || len(words) < 3 {
		return false
	}
	particular := slices.Contains([]string{"the", "a", "an"}, words[1].low) || words[1].has(name)
	return particular && slices.ContainsFunc(words[1:], func(w word) bool {
		return slices.Contains(strings.Fields("channel chat thread breakpoint screenshot gist scratch temp typo todo todos"), w.low)
	})
}

// reports says whether a clause passes on news: who said or did something, or
// what there is.
func (c clause) reports() bool {
	words := c.opening()
	if c.cues&(standing|settles) != 0 {
		return false
	}
	if len(words) > 2 && words[0].low == "now" && words[1].low == "to" {
		return true
	}
	if first := words[0].low; first == "there's" || first == "there" && c.cues&(modal|negates) == 0 || first == "something's" || first == "something" {
		return true
	}
	for i, w := range words[:min(5, len(words))] {
		if i > 0 && w.is(tells) && !words[i-1].is(self|team|light|modal|negates) {
			return c.cues&(modal|drops|change) == 0 || c.cues&negates != 0 && c.cues&team == 0
		}
	}
	return false
}
