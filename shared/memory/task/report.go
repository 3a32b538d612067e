package task

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/receipt"
	"github.com/tome/tome/shared/text/redact"
)

// MaxFiles is how many files a task may name.
const MaxFiles = 1000

const (
	maxNameBytes = 255
	maxTextBytes = 32 << 10  // of a goal, a summary or a command
	maxListBytes = 256 << 10 // of the files' paths together
)

// A Report is a task that has ended.
type Report struct {
	client.Attempt
	Status client.TaskStatus   // passed by default; a check overrides it
	Check  *client.CheckResult // with one, the task is verified
	Run    *client.Run         // the finished run, whole
	Person person.Key          `json:"-"`          // whom the run served
	Prompt *client.EventRef    `json:",omitempty"` // what gives the goal and the name

	// Changed stands in for Files if there are none. A repeat may differ in it.
	Changed []string
}

// Clean returns the report as [Service.Log] would store it, with its defaults and
// without secrets, or else why Log would refuse it.
func (r Report) Clean() (_ Report, err error) {
	if r.Run != nil {
		r.Name, r.Goal, r.Summary = cmp.Or(r.Name, r.Run.Name), cmp.Or(r.Goal, r.Run.Contract.Goal), cmp.Or(r.Summary, r.Run.Summary)
		r.Commit, r.CompileID = cmp.Or(r.Commit, r.Run.Commit), cmp.Or(r.CompileID, r.Run.CompileID)
	}
	if max(len(r.Goal), len(r.Summary)) > maxTextBytes {
		return r, client.Errorf(client.CodeTooLarge, "a goal or a summary has at most %d bytes", maxTextBytes)
	}
	r.Name, r.Commit, r.CompileID = strings.TrimSpace(r.Name), word(r.Commit), word(r.CompileID)
	r.Status = cmp.Or(client.TaskStatus(word(string(r.Status))), client.Passed)
	switch {
	case r.Name == "":
		return r, memory.Invalid("a task needs a name")
	case len(r.Name) > maxNameBytes || strings.ContainsFunc(r.Name, unicode.IsControl):
		return r, memory.Invalid("a task's name is at most %d bytes, on one line", maxNameBytes)
	case !slices.Contains([]client.TaskStatus{client.Passed, client.Failed, client.Abandoned, client.Unchecked, client.Escalated}, r.Status):
		return r, memory.Invalid("the status is passed, failed, abandoned, unchecked or escalated")
	case r.Status == client.Escalated && r.Check != nil:
		return r, memory.Invalid("an escalation takes no check, which would settle the task")
	case r.Changes != "" && !isHex(r.Changes, 64, 64):
		return r, memory.Invalid("changes_sha256 is 64 hexadecimal digits")
	case r.Commit != "" && !isHex(r.Commit, 7, 64):
		return r, memory.Invalid("the commit is a hash of 7 to 64 hexadecimal digits")
	case r.CompileID != "" && !isHex(r.CompileID, 64, 64):
		return r, client.Errorf(client.CodeNotFound, "no pack has that compile_id; it is the 64 hexadecimal digits that `tome compile` returned")
	}
	r.Name, r.Goal, r.Summary = cleanText(r.Name), cleanText(r.Goal), cleanText(r.Summary)
	if r.Files, err = cleanFiles(r.Files); err != nil {
		return r, err
	}
	if r.Changed, err = cleanFiles(r.Changed); err != nil || r.Check == nil {
		return r, err
	}
	if r.Status = client.Passed; r.Check.ExitStatus != 0 || r.Run != nil && slices.ContainsFunc(r.Run.Criteria, client.CriterionResult.Unmet) {
		r.Status = client.Failed
	}
	r.Check, err = cleanCheck(*r.Check)
	return r, err
}

// verified reports whether a check settled the status, and no unmet criterion overruled it.
func (r Report) verified() bool {
	return r.Check != nil && (r.Check.ExitStatus == 0) == (r.Status == client.Passed)
}

func word(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func isHex(text string, least, most int) bool {
	return least <= len(text) && len(text) <= most && strings.Trim(text, "0123456789abcdef") == ""
}

func cleanText(text string) string {
	return redact.String(strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")))
}

func cleanFiles(files []string) ([]string, error) {
	if len(files) > MaxFiles || len(strings.Join(files, "")) > maxListBytes {
		return nil, client.Errorf(client.CodeTooLarge, "a task names at most %d files, in %d bytes", MaxFiles, maxListBytes)
	}
	clean := []string{}
	for _, file := range files {
		if file = cleanText(file); file != "" {
			clean = append(clean, path.Clean(file))
		}
	}
	slices.Sort(clean)
	return slices.Compact(clean), nil
}

func cleanCheck(c client.CheckResult) (*client.CheckResult, error) {
	switch c.OutputDigest = word(c.OutputDigest); {
	case len(c.Command) == 0 || c.Command[0] == "":
		return nil, memory.Invalid("a check needs its command")
	case len(strings.Join(c.Command, " ")) > maxTextBytes:
		return nil, client.Errorf(client.CodeTooLarge, "a check's command has at most %d bytes", maxTextBytes)
	case !isHex(c.OutputDigest, 64, 64):
		return nil, memory.Invalid("a check's output_digest is a SHA-256, in 64 hexadecimal digits")
	case c.DurationMS < 0:
		return nil, memory.Invalid("a check's duration_ms cannot be negative")
	}
	// Cutting comes last, since half a secret is not recognised.
	tail := redact.String(escapes().ReplaceAllString(c.OutputTail, ""))
	c.Command, c.OutputTail = CleanCommand(c.Command), strings.ToValidUTF8(tail[max(0, len(tail)-client.MaxTailBytes):], "")
	return &c, nil
}

// CleanCommand redacts each argument by itself, and as it reads after those before
// it, which is how "--password VALUE" and "curl -u USER:VALUE" are known.
func CleanCommand(args []string) []string {
	const context = 16
	clean := make([]string, len(args))
	for i, arg := range args {
		clean[i] = redact.String(strings.ToValidUTF8(arg, "\uFFFD"))
		lead := strings.Join(clean[max(0, i-context):i], " ") + " "
		if rest, ok := strings.CutPrefix(redact.String(lead+clean[i]), lead); ok {
			clean[i] = rest
		}
	}
	return clean
}

// digest identifies what a clean report says.
func (r Report) digest(salt string) string {
	r.Scope, r.Key, r.Run, r.Changed = client.Scope{}, "", nil, nil
	data, _ := json.Marshal(r) // strings and numbers always encode
	return string(receipt.Salt(salt, data))
}

// matches reports whether t is the task of this report. A run ends only once.
func (r Report) matches(t Stored) bool {
	return r.Run != nil || r.digest(t.Salt) == t.Digest
}
