//go:build e2e

package llama

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tome/tome/localrun/tests/programs"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/model/local"
)

//go:embed convert.py
var converter string

func llamaCPP() programs.Program {
	return programs.Program{Name: "llama.cpp", Conda: []string{"llama.cpp=9222=cpu_*"}}
}

func chatModel() local.Model {
	return local.Model{Owner: "HuggingFaceTB", Name: "SmolLM2-135M-Instruct", Commit: "12fd25f77366fa6b3b4b768ec3050bf629380bac", Files: []local.File{
		{Name: "config.json", Bytes: 861, SHA256: "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"},
		{Name: "tokenizer.json", Bytes: 2104556, SHA256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"},
		{Name: "tokenizer_config.json", Bytes: 3764, SHA256: "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"},
		{Name: "model.safetensors", Bytes: 269060552, SHA256: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"},
	}}
}

func embeddingModel() local.Model {
	return local.Model{Owner: "sentence-transformers", Name: "all-MiniLM-L6-v2", Commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", Files: []local.File{
		{Name: "config.json", Bytes: 612, SHA256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
		{Name: "vocab.txt", Bytes: 231508, SHA256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
		{Name: "model.safetensors", Bytes: 90868376, SHA256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
	}}
}

// gguf returns a model's file, which it downloads and converts once. It skips the test
// only if the hub does not give the model.
func gguf(t *testing.T, m local.Model) string {
	t.Helper()
	name := fmt.Sprintf("%s-%.4x", m.Name, sha256.Sum256([]byte(m.Commit+converter)))
	file := m.Name + ".gguf"
	return filepath.Join(programs.Cached(t, name, func(dir string) {
		scratch := t.TempDir()
		weights, err := m.Pull(t.Context(), func(variable string) string {
			if variable == "XDG_CACHE_HOME" {
				return scratch
			}
			return os.Getenv(variable)
		}, local.Progress{})
		if errors.Is(err, local.ErrUnavailable) {
			t.Skip(err)
		}
		testkit.NoError(t, errors.Join(err, os.Mkdir(dir, 0o755)))
		mustRun(t, exec.Command(python(t), "-c", converter, weights, filepath.Join(dir, file)))
	}), file)
}

func python(t *testing.T) string {
	return filepath.Join(programs.Cached(t, "gguf-0.19.0", func(dir string) {
		mustRun(t, exec.Command("python3", "-m", "venv", dir))
		mustRun(t, exec.Command(filepath.Join(dir, "bin", "pip"), "install", "--quiet", "gguf==0.19.0", "numpy==2.4.6"))
	}), "bin", "python")
}

func mustRun(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%.100s: %v\n%s", cmd, err, out)
	}
	return string(out)
}
