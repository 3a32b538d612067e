package overview

import (
	"maps"
	"strings"
	"testing"
)

func TestComponentPurpose(t *testing.T) {
	for _, tt := range []struct {
		name string
		also tree
		want string
	}{
		{"no words", nil, ""},
		{"the comment of any file", tree{"mailsenders/util.py": `"""Pads a header"""`}, ""},
		{"a file of its name with only names", tree{"mailsenders/sender.py": "def send(): pass\ndef stop(): pass\n"}, ""},
		{"a reference", tree{"mailsenders/__init__.py": `"""` + "Each :class:`~mail.Sender` obeys the :ref:`limits <mail-limits>`." + `"""`},
			"Each `mail.Sender` obeys the limits."},
		{"a page of its name", tree{"docs/mail-senders.md": "# Sending\n\nA mail sender delivers one message. More.\n"}, "A mail sender delivers one message."},
		{"a page that opens with something else", tree{"docs/mail-senders.md": "# Sending\n\nRead the tutorial before you go on.\n"}, ""},
		{"a Rust module's file beside it", tree{"mailsenders.rs": "//! Ways to deliver mail.\n"}, "Ways to deliver mail."},
		{"a document that it includes", tree{"mailsenders.rs": `#![doc = include_str!("docs/a.md")]`, "docs/a.md": "Ways to deliver mail.\n\n# Usage\n"},
			"Ways to deliver mail."},
		{"an included document that is not there", tree{"mailsenders/mod.rs": `#![doc = include_str!("../../a.md")]`}, ""},
		{"a file of its name", tree{"mailsenders/sender.py": `"""Picks a way to deliver"""`}, "Picks a way to deliver"},
	} {
		files := tree{
			"main.py":              strings.Repeat("f()\n", 50),
			"mailsenders/smtp.py":  "from . import util\n" + strings.Repeat("f()\n", 9),
			"mailsenders/relay.py": "from . import util\n" + strings.Repeat("f()\n", 5),
			"mailsenders/util.py":  "f()\nf()\n",
		}
		maps.Copy(files, tt.also)
		if got := files.overview().Components[1].Purpose; got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestOwnWords(t *testing.T) {
	for purpose, want := range map[string]string{
		"Defines A.": "", "Defines A, B and C.": "", "Defines A, B, C, D and 7 more.": "",
		"Defines the policy of retries.": "Defines the policy of retries.", "Wraps a {@link Sender the sender}.": "Wraps a `Sender`.",
		"Defines A, [(K, V); N].parts and 4 more.": "", "# Handlers that are not functions": "", "Copied from itertools under the following license": "",
		"Tests try downcast.": "", "Turns a [`Body`] into [`Bytes`](bytes::Bytes).": "Turns a `Body` into `Bytes`.",
		"> **Parses** [arguments][`Arg`] for [Nushell](https://a.io)": "Parses arguments for Nushell", "## Quick start": "",
		"Reads m[i][j][k], `[a](b)` and *args or **kwargs.": "Reads m[i][j][k], `[a](b)` and *args or **kwargs.",
	} {
		if got := OwnWords(purpose); got != want {
			t.Errorf("%q: got %q, want %q", purpose, got, want)
		}
	}
}

func TestOnlyNames(t *testing.T) {
	for purpose, want := range map[string]bool{"HTTP Status utility.": true, "HTTP status": true, "HTTP status codes.": false, "Parses a status.": false} {
		if got := OnlyNames(purpose, "src/http-status.ts"); got != want {
			t.Errorf("%q: got %v", purpose, got)
		}
	}
}

func TestBenchmarksAreNotTheProject(t *testing.T) {
	o := tree{
		"package.json":                  `{"name": "fast", "dependencies": {"vue": "3"}}`,
		"src/index.js":                  strings.Repeat("f()\n", 9),
		"benchmarks/rival/package.json": `{"name": "rival", "dependencies": {"express": "4"}}`,
		"benchmarks/rival/yarn.lock":    "",
		"benchmarks/rival/run.js":       strings.Repeat("f()\n", 9),
	}.overview()
	if got := strings.Join(o.Frameworks, ", "); got != "Vue" {
		t.Errorf("got %q, want Vue", got)
	}
	if len(o.Commands) != 1 {
		t.Errorf("got %v, want only the root's setup", o.Commands)
	}
}

func TestProjectPurpose(t *testing.T) {
	for _, tt := range []struct {
		name  string
		files tree
		want  string
	}{
		{"a member's README does not speak for its workspace", tree{
			"Cargo.toml":     "[workspace]\nmembers = [\"web\", \"core\"]\n",
			"web/Cargo.toml": "[package]\nname = \"web\"\n", "web/src/lib.rs": "fn f() {}\n",
			"core/Cargo.toml": "[package]\nname = \"core\"\n", "core/src/lib.rs": strings.Repeat("fn f() {}\n", 9),
			"core/README.md": "# Core\n\nThe private parts of the web crate.\n",
		}, ""},
		{"a crate's comment is a document", tree{"src/lib.rs": `#![doc = include_str!("intro.md")]`, "src/intro.md": "Serves pages to browsers.\n"},
			"src/intro.md"},
		{"a README opens with a question", tree{"README.md": "Is your server slow?\n", "package.json": `{"description": "A fast server"}`}, "package.json"},
	} {
		if got := tt.files.overview().PurposeSource; got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
