package synthetic

// Rule returns the i-th decision, from 0, of those that Fill does not write.
func Rule(i int) string {
	w := newWriter(events, i)
	return w.decision(w.topic())
}
