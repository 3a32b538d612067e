package dashscope

import (
	"fmt"
	"strings"
)

// writePassage repeats the start of the first two sources.
func writePassage(q question) citedAnswer {
	reply := citedAnswer{Answer: strings.TrimSpace(mark), Citations: []int{}}
	unbracket := strings.NewReplacer("[", "(", "]", ")")
	for _, s := range q.Sources[:min(2, len(q.Sources))] {
		reply.Answer += fmt.Sprintf(" %s [%d]", unbracket.Replace(cut(s.Text, 200)), s.Number)
		reply.Citations = append(reply.Citations, s.Number)
	}
	return reply
}
