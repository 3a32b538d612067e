package merge

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

// maxPhrases is the size of a fingerprint's samples.
const maxPhrases = 48

// A fingerprint recognises changes that were formatted, or touched up in review, on their way to
// the default branch. It samples their phrases: the checksums of three words in a row,
// whatever spaces and punctuation lie between them.
type fingerprint struct {
	Added   []uint32 `json:"added,omitempty"`
	Removed []uint32 `json:"removed,omitempty"`
}

// phrasesOf returns those of a text, in order of value.
func phrasesOf(text []byte) (phrases []uint32) {
	var one, two uint32 // of the last word, and of the last two
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		phrases = append(phrases, crc32.Update(two, crc32.IEEETable, word))
		one, two = crc32.ChecksumIEEE(word), crc32.Update(one, crc32.IEEETable, word)
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// phrases returns those that a tree has in a patch's files, in order of value.
func (p patch) phrases(files map[string]file) (all []uint32) {
	for _, c := range p {
		all = append(all, files[string(c.Path)].phrases...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func fingerprintOf(before, after []uint32) fingerprint {
	sample := func(a, b []uint32) []uint32 { return slices.Clone(lists.Last(without(a, b), maxPhrases)) }
	return fingerprint{Added: sample(after, before), Removed: sample(before, after)}
}

// without returns the marks that are not among others, which are in order.
func without(marks, others []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(marks), func(mark uint32) bool {
		_, found := slices.BinarySearch(others, mark)
		return found
	})
}

// in reports whether phrases have two thirds of what a fingerprint added, and lack as much of what it removed.
func (g fingerprint) in(phrases []uint32) bool {
	return len(g.Added)+len(g.Removed) > 0 &&
		3*len(without(g.Added, phrases)) <= len(g.Added) && 3*len(without(g.Removed, phrases)) >= 2*len(g.Removed)
}

// resembles reports whether files have the fingerprint of a branch's work. Its latest commit is
// asked for by itself, since the whole may be mostly that of a branch beneath it.
func (s branchWork) resembles(files map[string]file) bool {
	phrases := s.Patch.phrases(files)
	return s.Whole.in(phrases) && s.Latest.in(phrases)
}

// subjectsOf returns checksums of the subjects of a branch's commits, or none if they say
// so little that others may have the same.
func subjectsOf(commits []source.Commit) (marks []uint32) {
	words := 0
	for _, c := range commits {
		if len(c.Parents) == 1 && len(marks) < maxMarks {
			marks, words = append(marks, crc32.ChecksumIEEE([]byte(c.Subject))), words+len(strings.Fields(c.Subject))
		}
	}
	if words < 3 {
		return nil
	}
	return marks
}

// listedBy reports whether a commit's message lists a branch's commits as that of a squash
// does: git's by their hashes, and a host's by their subjects, each after an asterisk.
func (s branchWork) listedBy(c source.Commit) bool {
	var listed []uint32
	for line := range strings.Lines(c.Body) {
		if line = strings.TrimSpace(line); line == "commit "+s.Tip {
			return !s.Uncommitted
		} else if subject, ok := strings.CutPrefix(line, "* "); ok {
			listed = append(listed, crc32.ChecksumIEEE([]byte(subject)))
		}
	}
	slices.Sort(listed)
	return len(s.Subjects) > 0 && len(without(s.Subjects, listed)) == 0
}
