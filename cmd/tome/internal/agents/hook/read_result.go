package hook

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/excerpt"
	"github.com/tome/tome/shared/text/lazy"
)

const (
	transcriptTailBytes = 4 << 20
	transcriptWait      = time.Second
)

// The reports of a command that Qwen Code and Gemini CLI give their models. The second names no status of 0.
var (
	qwenReport   = lazy.Regexp(`(?s)\ACommand: .*?\nOutput: (.*)\nError: .*\nExit Code: (\d+)`)
	geminiReport = lazy.Regexp(`(?s)\A(?:<untrusted_context>\n)?Output: (.*?)(?:\nExit Code: (\d+))?(\nSignal: \w+)?` +
		`(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+\s*(?:</untrusted_context>\s*)?\z`)
)

// Unframe returns the output in a client's report of a command, and whether the command
// failed. It reports false for any other text, and for a command that was killed.
func Unframe(report string) (output string, failed, ok bool) {
	report = excerpt.Ends(report, 4*maxOutputBytes)
	if m := qwenReport().FindStringSubmatch(report); m != nil {
		return m[1], m[2] != "0", true
	}
	if m := geminiReport().FindStringSubmatch(report); m != nil && m[3] == "" {
		return m[1], m[2] != "", true
	}
	return "", false, false
}

// result reports false unless the payload is of tests that ran to their end.
func (d dialect) result(p payload, failed bool) (TestRun, bool) {
	in, out, command := p.ToolInput, p.ToolResponse, cmp.Or(p.Command, p.ToolInput.Command)
	if p.Interrupted || out.Interrupted || in.RunInBackground || in.IsBackground || out.Background != "" || isPatch(command) {
		return TestRun{}, false
	}
	if run, _ := testRun(excerpt.Clean(command, maxCommandBytes)); run == nil {
		return TestRun{}, false
	}
	if d.lastChunk {
		if whole := awaitExecution(p.Transcript, p.ToolUseID); whole.ExitCode != nil {
			return ReadTestRun(command, whole.Output, *whole.ExitCode != 0)
		}
	}
	output := cmp.Or(p.Error, p.Output, out.Content, out.Stdout+"\n"+out.Stderr)
	if inner, failed, ok := Unframe(output); ok {
		return ReadTestRun(command, inner, failed)
	}
	return readResult(command, output, failed, d.exitStatus || failed)
}

// An execution is a command that has ended, as Codex's transcript has it.
type execution struct {
	ID       string `json:"id"`
	Output   string `json:"aggregated_output"`
	ExitCode *int   `json:"exit_code"`
}

// awaitExecution finds a command in Codex's transcript, which is written while the hook starts.
func awaitExecution(transcript, id string) execution {
	if info, err := os.Stat(transcript); err != nil || !info.Mode().IsRegular() || id == "" {
		return execution{}
	}
	for end := time.Now().Add(transcriptWait); ; time.Sleep(transcriptWait / 20) {
		for _, line := range slices.Backward(bytes.Split(tail(transcript), []byte("\n"))) {
			var record struct {
				Payload struct {
					Item execution `json:"item"`
				} `json:"payload"`
			}
			if bytes.Contains(line, []byte(id)) && decode(line, &record) == nil && record.Payload.Item.ID == id {
				return record.Payload.Item
			}
		}
		if time.Now().After(end) {
			return execution{}
		}
	}
}

// tail returns as much of a transcript's end as can be read.
func tail(name string) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-transcriptTailBytes, io.SeekEnd) // a shorter file is read from its start
	data, _ := io.ReadAll(io.LimitReader(file, 2*transcriptTailBytes))
	return data
}
