package synthetic

import (
	"fmt"
	"strings"
)

// Prompt returns the i-th thing that a person types to an agent. About a third prescribe
// something for the task at hand, and the rest ask, report or tell it to go on.
func Prompt(i int) string {
	w := newWriter(prompts, i)
	t := w.topic()
	switch kind := w.IntN(100); {
	case kind < 20:
		return fmt.Sprintf("Set the %s to %d.", t, 2+w.IntN(500))
	case kind < 35:
		return fmt.Sprintf("Use the %s for the %s %s here, not the %s.", w.words(2), t.owner, t.thing, w.words(2))
	case kind < 60:
		return fmt.Sprintf("Why does the %s %s depend on the %s?", t.owner, t.thing, w.words(2))
	case kind < 85:
		return fmt.Sprintf("The %s still fails with an error about the %s. Can you see what is wrong?", w.words(2), w.words(3))
	}
	return w.pick("Go ahead.", "Run the tests again.", "Thanks, that works.", "Continue.")
}

// Told returns the i-th decision or preference that a person tells outright.
func Told(i int) string {
	w := newWriter(rules, i)
	if w.IntN(8) == 0 {
		return w.preference(w.topic())
	}
	return w.decision(w.topic())
}

// Reply returns the i-th reply of an agent, of some 350 bytes.
func Reply(i int) string {
	w := newWriter(replies, i)
	var sentences []string
	for range 2 + w.IntN(5) {
		sentences = append(sentences, fmt.Sprintf("I %s the %s, and found that the %s reads the %s.",
			w.pick("checked", "changed", "tested", "traced"), w.words(3), w.words(2), w.words(3)))
	}
	return strings.Join(sentences, " ")
}

// File returns the path of the n-th file of a repository of Go, and its text at an edition.
// Editions differ in one function.
func File(n, edition int) (path, text string) {
	const folders, functions = 6, 8
	folder := word(n % folders)
	text = "package " + folder + "\n"
	for f := range functions {
		w := newWriter(sources, n*functions+f)
		if f == 0 && edition > 0 {
			w = newWriter(editions, edition)
		}
		name := fmt.Sprint(w.pick("load", "save", "check", "send"), "_", w.words(1), n, "_", f)
		text += fmt.Sprintf("\n// %s gives the %s to the %s.\nfunc %[1]s(n int) int {\n\treturn n + %[4]d\n}\n", name, w.words(3), w.words(2), w.IntN(100))
	}
	return folder + "/" + word(folders+n) + ".go", text
}
