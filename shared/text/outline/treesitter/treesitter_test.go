package treesitter

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/text/outline"
)

func texts() map[outline.Language]string {
	return map[outline.Language]string{
		outline.Python: pythonModule, outline.JavaScript: commonJSModule, outline.TypeScript: typeScriptModule,
		outline.TSX: typeScriptModule, outline.Java: javaClass, outline.Rust: rustCrate, outline.C: cHeader, outline.CPP: cppHeader,
		outline.CSharp: csharpClass, outline.Kotlin: kotlinClass, outline.PHP: phpClass, outline.Ruby: rubyModel, outline.Swift: swiftClass,
		outline.Vue: vueComponent,
	}
}

func TestOtherLanguagesAreDeclined(t *testing.T) {
	if _, ok := New().Outline(outline.Go, []byte("package a")); ok {
		t.Error("Go was outlined")
	}
}

func TestSyntaxErrorKeepsWhatIsSound(t *testing.T) {
	for lang, text := range map[outline.Language]string{
		outline.Python:     "def before(): pass\nx = = )\ndef after(): pass\n",
		outline.TypeScript: "function before() {}\nconst = );\nfunction after() {}\n",
		outline.Java:       "class A { void before() {} int = ); void after() {} }",
		outline.Rust:       "fn before() {}\nstruct );\nfn after() {}\n",
		outline.C:          "int before(void) {}\nint = );\nint after(void) {}\n",
	} {
		card := cardOf(t, lang, text)
		for _, name := range []string{"before", "after"} {
			if !card.Partial || !slices.ContainsFunc(card.Symbols, func(s outline.Symbol) bool { return s.Name == name }) {
				t.Errorf("%s: partial = %v with %q, want a partial card with %s", lang, card.Partial, describeSymbols(card), name)
			}
		}
	}
}

func TestFilesWithAPieceMissing(t *testing.T) {
	for lang, whole := range texts() {
		for i := 0; i < len(whole); i += 3 {
			for _, text := range []string{whole[:i], whole[i:], whole[:i] + whole[min(i+7, len(whole)):]} {
				for _, s := range cardOf(t, lang, text).Symbols {
					if s.Name == "" || s.Line < 1 || s.EndLine < s.Line || s.EndLine > strings.Count(text, "\n")+1 {
						t.Fatalf("%s: unsound symbol %+v in %q", lang, s, text)
					}
				}
			}
		}
	}
}

func TestLimitsGivePartialCards(t *testing.T) {
	nest := func(open, shut string) string { return strings.Repeat(open, 2000) + strings.Repeat(shut, 2000) }
	for _, tt := range []struct {
		lang    outline.Language
		text    string
		symbols int
	}{
		{outline.CPP, nest("namespace a {", "}"), maxDepth},
		{outline.Rust, "use " + nest("a::{", "}") + ";", 0},
		{outline.Java, "class A { int " + strings.Repeat("a, ", 2000) + "b; }", 1 + maxNames},
		{outline.JavaScript, nest("{", "}"), 0},
		{outline.Rust, strings.Repeat("fn f() {}\n", maxSymbols+1), maxSymbols},
	} {
		if card := cardOf(t, tt.lang, tt.text); !card.Partial || len(card.Symbols) != tt.symbols {
			t.Errorf("%.20q: partial = %v with %d symbols, want true with %d", tt.text, card.Partial, len(card.Symbols), tt.symbols)
		}
	}
}

func TestParserIsSoundAfterATimeout(t *testing.T) {
	g := newGrammar(time.Microsecond)
	if card, ok := g.Outline(outline.Python, []byte(strings.Repeat(pythonModule, 200))); !ok || !card.Partial || len(card.Symbols) > 0 {
		t.Fatalf("got ok = %v, partial = %v, %d symbols; want an empty partial card", ok, card.Partial, len(card.Symbols))
	}
	// The parser looks at the clock every hundred steps, and this takes fewer.
	card, _ := g.Outline(outline.Python, []byte("a = 1"))
	if diff := cmp.Diff([]string{"1-1 +variable a | a = 1"}, describeSymbols(card)); diff != "" {
		t.Errorf("symbols (-want +got):\n%s", diff)
	}
}

func TestHashFollowsTheSymbolsOwnText(t *testing.T) {
	hash := func(text string) string { return cardOf(t, outline.Python, text).Symbols[0].Hash }
	base := hash("@cached\ndef f():\n    return 1\n")
	for text, same := range map[string]bool{
		"import a\n\n@cached\ndef f():\n\treturn 1\n": true,
		"@traced\ndef f():\n    return 1\n":           false,
		"@cached\ndef f():\n    return 2\n":           false,
	} {
		if got := hash(text) == base; got != same {
			t.Errorf("same hash for %q = %v, want %v", text, got, same)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	g := New()
	var wg sync.WaitGroup
	for lang, text := range texts() {
		want := cardOf(t, lang, text)
		wg.Go(func() {
			for range 10 {
				got, _ := g.Outline(lang, []byte(text))
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s (-want +got):\n%s", lang, diff)
				}
			}
		})
	}
	wg.Wait()
}

// BenchmarkOutline sets the whole of outlining beside the parse that it includes.
func BenchmarkOutline(b *testing.B) {
	body := strings.Repeat("    total = compute(total, items[index] + 1, \"label\")\n", 12)
	g := newGrammar(parseTimeout)
	for lang, function := range map[outline.Language]string{
		outline.Python:     "def step(items: list) -> int:\n    \"\"\"Takes one step.\"\"\"\n%s\n",
		outline.TypeScript: "/** Takes one step. */\nexport function step(items: Item[]): number {\n%s}\n",
	} {
		text := []byte(strings.Repeat(fmt.Sprintf(function, body), 40))
		b.Run(string(lang)+"/parse", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				parse(g.languages[lang].syntax, text, parseTimeout)
			}
		})
		b.Run(string(lang)+"/outline", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				g.Outline(lang, text)
			}
		})
	}
}
