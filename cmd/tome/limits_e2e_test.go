//go:build e2e && linux

package main

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const mib = 1 << 20

// capped runs tome in a plain folder, with so much memory and 40 seconds of CPU.
// It wants an orderly end, and words in what is printed.
func capped(t *testing.T, dir string, memoryMiB int, command, want string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("ulimit -d %d; ulimit -t 40; exec tome %s", memoryMiB<<10, command))
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "TOME_HOME=" + t.TempDir(), "GOMAXPROCS=2", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	out, err := cmd.CombinedOutput()
	if status := cmd.ProcessState.ExitCode(); status < 0 || status > 1 || !strings.Contains(string(out), want) {
		t.Errorf("got %v and %.1000s\nwant %q", err, out, want)
	}
	t.Logf("%v of CPU", cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
}

// fill repeats a unit up to a size.
func fill(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) }

// numbered repeats a format with the numbers from 1 to n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

// aliasBomb is YAML whose anchor a30 stands for 9^30 mappings.
func aliasBomb() string {
	text := "a0: &a0 {x: 1}\n"
	for i := range 30 {
		text += fmt.Sprintf("a%d: &a%[1]d {<<: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	return text
}

// pdfBomb is a small PDF whose one page unpacks to over a gigabyte.
func pdfBomb() string {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed) // the level is valid, and a buffer never fails
	for spaces := bytes.Repeat([]byte(" "), mib); packed.Len() < 2*mib; {
		_, _ = w.Write(spaces)
	}
	_ = w.Close()
	return "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R>>endobj\n" +
		fmt.Sprintf("4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>\n", packed.Len(), packed.Bytes())
}

// A function in the cloud has 1,024 MiB.
func TestLimitsOnFiles(t *testing.T) {
	const page, most = "---\ntome_wiki: entity\n", 900 << 10
	type files = map[string]string
	for name, tc := range map[string]struct {
		files         func() files
		memoryMiB     int
		command, want string
	}{
		"a huge line of code": {func() files { return files{"a.js": fill("x", 300*mib)} }, 256, "refresh", "too large"},
		"a huge event":        {func() files { return files{"a": fill("x", 300*mib)} }, 256, "observe a", "a line has at most"},
		"a deep event":        {func() files { return files{"a": fill("[", mib)} }, 256, "observe a", "depth"},
		"YAML": {func() files {
			return files{
				".github/workflows/aliases.yml": aliasBomb() + "jobs: *a30\n", ".github/workflows/deep.yml": fill("[\n", most),
				".github/workflows/repeats.yml": fill("a: 1\n", most), ".gitlab-ci.yml": aliasBomb() + "t:\n  script: *a30\n",
				"a.md": "---\n" + fill("a:\n", 8000) + "---\n", "wiki/a.md": page + fill("a: 1\n", most) + "---\n",
			}
		}, 1024, "refresh", "excessive aliasing"},
		"JSON, TOML and XML": {func() files {
			return files{
				"package.json": fill("[//]\n", most), "pom.xml": fill("<a>\n", most), "Cargo.toml": numbered("k%d=1\n", 100_000),
				"pyproject.toml": fill("a.", most) + "a=1" + fill("\n", 2000),
			}
		}, 1024, "refresh", "more than 30000 keys"},
		"source code": {func() files {
			return files{
				"a.go": "package a\nvar x = " + fill("(\n", most), "a.py": "x = " + fill("[\n", most/4),
				"a.js": fill("{\n", most/8) + fill("}\n", most/8), "a.c": "int x = " + fill("(\n", most/4),
			}
		}, 1024, "refresh", "4 extracted"},
		"Markdown": {func() files {
			return files{
				"adr/0001-a.md": "# A\n" + fill(fill("> ", 800)+"\n", most), "wiki/links.md": page + "---\n" + fill(fill("[a](", 800)+"\n", most),
				"wiki/stress.md": page + "---\n" + fill(fill("*a_ ", 800)+"\n", most), "wiki/labels.md": page + "---\n" + fill("[a]: b\n", most),
			}
		}, 1024, "refresh", "4 extracted"},
		"folders and rules": {func() files {
			return files{".tomeignore": fill("**/a/", 150) + "b\n", fill("a/", 2000) + "a.txt": "Deep.\n"}
		}, 256, "refresh", "2 extracted"},
		"a large document": {func() files { return files{"a.txt": fill("x", 300*mib)} }, 256, "kb add a.txt", "20 MiB"},
		"headings": {func() files {
			return files{"a.md": "# " + fill("w ", 120) + "\n" + fill("## a\nb\n", 19*mib)}
		}, 1024, "kb add a.md", "50000 passages"},
		"front matter":    {func() files { return files{"a.md": "---\n" + fill("a: 1\n", most) + "---\nHello.\n"} }, 1024, "kb add a.md", "1 passage"},
		"HTML tags":       {func() files { return files{"a.html": fill("<p>a", 19*mib)} }, 1024, "kb add a.html", "HTML tags"},
		"HTML nesting":    {func() files { return files{"a.html": fill("<div>", mib)} }, 1024, "kb add a.html", "512"},
		"HTML formatting": {func() files { return files{"a.html": "<p>" + numbered("<b a=%d>", 400) + fill("<p>x", mib)} }, 1024, "kb add a.html", "Added"},
		"a PDF bomb": {func() files {
			bomb := pdfBomb()
			return files{"a.pdf": bomb, "b.pdf": bomb, "c.pdf": bomb}
		}, 1024, "kb add a.pdf b.pdf c.pdf", "c.pdf: the PDF is broken, cut short, no PDF at all or over 256 MiB"},
		"variables": {func() files { return files{"a": "A=x\n" + fill("A=$A$A\n", 700)} }, 256, "--env-file a status", "16 MiB"},
		"receipts": {func() files {
			key := "-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA" + fill("A", 43) + "=\n-----END PUBLIC KEY-----\n"
			return files{"key.pem": key, "a.json": "[" + fill("0,", 50*mib) + "0]"}
		}, 1024, "receipt verify a.json --key key.pem", "not a DSSE envelope"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, dir := desk{t: t}, t.TempDir()
			for path, content := range tc.files() {
				path = filepath.Join(dir, path)
				d.must(os.MkdirAll(filepath.Dir(path), 0o700))
				d.must(os.WriteFile(path, []byte(content), 0o600))
			}
			capped(t, dir, tc.memoryMiB, tc.command, tc.want)
		})
	}
	t.Run("too many files", func(t *testing.T) {
		t.Parallel()
		d, dir := desk{t: t}, t.TempDir()
		for i := range 200_001 {
			path, original := filepath.Join(dir, fmt.Sprint(i)), filepath.Join(dir, fmt.Sprint(i-i%1000))
			if path == original {
				d.must(os.WriteFile(path, nil, 0o600))
			} else {
				d.must(os.Link(original, path)) // which is quicker
			}
		}
		capped(t, dir, 512, "refresh", "more than 200000 files")
	})
}

// The slow bodies take 30 seconds, all at once, while other tests run.
func TestLimitsOnBodies(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	url, token := d.serve()
	var requests sync.WaitGroup
	for _, tc := range []struct {
		path, token string
		announced   int
		sent        string
		status      int
		want        string
	}{
		{"/api/search", token, 1 << 40, fill(" ", 2*mib), 413, "1048576 bytes"},
		{"/mcp", token, 1 << 40, fill(" ", mib), 413, ""},
		{"/hooks/shop", "", 1 << 40, "", 413, "25 MiB"},
		{"/api/documents", token, 29*mib + 2, "[" + fill("0,", 29*mib) + "]", 400, "values"},
		{"/api/search", token, 100, "{", 400, "had not arrived after 30s"},
		{"/mcp", token, 100, "{", 400, ""},
		{"/api/search", "wrong", 100, "{", 401, "token"},
		{"/hooks/absent", "", 100, "{", 404, "unknown_project"},
	} {
		conn, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(url, "http://"), "/"))
		d.must(err)
		d.must(conn.SetDeadline(time.Now().Add(2 * time.Minute)))
		go fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", tc.path, tc.token, tc.announced, tc.sent)
		requests.Go(func() {
			defer conn.Close()
			resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
			if err != nil {
				t.Errorf("%s, with %d of %d bytes: %v", tc.path, len(tc.sent), tc.announced, err)
				return
			}
			defer resp.Body.Close()
			if body, _ := io.ReadAll(resp.Body); resp.StatusCode != tc.status || !strings.Contains(string(body), tc.want) {
				t.Errorf("%s, with %d of %d bytes: got %d %s, want %d and %q", tc.path, len(tc.sent), tc.announced, resp.StatusCode, body, tc.status, tc.want)
			}
		})
	}
	requests.Wait()
}
