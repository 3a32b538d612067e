package doctext_test

import (
	"strings"
	"testing"

	"github.com/tome/tome/shared/text/doctext"
)

func TestPlain(t *testing.T) {
	for _, tc := range []struct{ source, want string }{
		{
			"1. Open **Settings** &rarr; _Data_\n1. Run:\n\n   ```sh\n   rm *.tmp  {{ x }} <b>\n   ```\n1. Done",
			"1. Open Settings → Data\n2. Run:\n       rm *.tmp  {{ x }} <b>\n3. Done",
		},
		{"Use `a_b*c*` or `<div>`, with <your name>.", "Use a_b*c* or <div>, with <your name>."},
		{
			"See [the form](https://a.example/x_y?a=1), [billing](billing.md) or <https://b.example>.",
			"See the form (https://a.example/x_y?a=1), “billing” or https://b.example.",
		},
		{"Write to [help@a.example](mailto:help@a.example) or [call](tel:+15550100).", "Write to help@a.example or call (+15550100)."},
		{"[Us]({{site.baseurl}}/contact){:target=\"_blank\"} ![logo](a.png)\n\n{% hint style=\"info\" %}\nNote.\n{% endhint %}", "Us (see “contact”)\n\nNote."},
		{"import a from '@b';\n\n<div class=\"x\">\n<img alt=\"a > b\" src={a('b.png')} />\n</div>\n\n:::tip Quick\nGo.\n:::", "Quick\n\nGo."},
		{"Shown.<!-- for staff --> %%draft%% ~~Old.~~<script>x()</script>", "Shown."},
		{"> [!warning]- 注意\n> 点击**「保存」**按钮，再打开[[同步#设置|选项]]。![[a.png]]", "注意\n点击「保存」按钮，再打开选项（见「同步」）。"},
		{"| Plan | Seats | Price |\n|---|---|---|\n| Pro | 5 | $9 |", "- Pro — Seats: 5; Price: $9"},
		{"On:\n\n- [Mac](#mac)\n- [PC](#pc)", "On:"},
		{"Ask [help@a.md](mailto:help@a.md?subject=My%20key), or see [a.md](https://a.md).", "Ask help@a.md, or see https://a.md."},
		{"<head>\n<script>x()</script>\n</head>\n\nIt turns green ( {% icon fa-check %} ).", "It turns green."},
		{"Themes:\n\n<ul class=\"nav\" role=\"tablist\">\n  <li><a role=\"tab\">Web</a></li>\n</ul>", "Themes:"},
		{"Run:\n\n    docker inspect -f '{{.Id}}' `hostname` <b>\n\nDone {{ x }}", "Run:\n\n    docker inspect -f '{{.Id}}' `hostname` <b>\n\nDone"},
		{"<CodeBlock code=\"make a_b*\" />", "    make a_b*"},
		{"<a href=\"https://a.example\">Site</a><br>Next", "Site (https://a.example)\nNext"},
	} {
		if got := doctext.Plain("a.md", tc.source, nil); got != tc.want {
			t.Errorf("%q:\n got %q\nwant %q", tc.source, got, tc.want)
		}
	}
	if got := doctext.Plain("a.txt", "2 * 3 * <b>", nil); got != "2 * 3 * <b>" {
		t.Errorf("got %q, want a text file's words as they are", got)
	}
}

func TestHTMLKeepsStepsAndLinks(t *testing.T) {
	const page = `<h1><a href="https://a.example/">Fees</a></h1><ol><li><p>Open <a href="https://a.example/pay?a=1&amp;b=2">the form</a>.</p>
		<li>See <a href="/faq">this</a> or <a href="mailto:a@a.example">a@a.example</a></ol><ul><li>One<li></ul>`
	const want = "1. Open the form (https://a.example/pay?a=1&b=2).\n\n2. See this (see “faq”) or a@a.example\n\n- One"
	got, err := doctext.Read(t.Context(), "a.html", []byte(page), nil)
	if err != nil || got.Chunks[0].Heading != "Fees" || got.Chunks[0].Text != want {
		t.Errorf("got %+v and %v, want %q", got, err, want)
	}
}

func TestARelativeLinkNamesItsPage(t *testing.T) {
	titles := doctext.Titles{"help/plans.md": "Plans and prices", "help/team/README.md": "Your team", "other/plans.md": "Old plans", "zh/发票.md": "开发票"}
	for source, want := range map[string]string{
		"[Here](../plans.md#yearly)":                 "Here (see “Plans and prices”)",
		"Read [plans and prices](../plans.md).":      "Read “plans and prices”.",
		"[Invite them](./)":                          "Invite them (see “Your team”)",
		"[Sync]({{site.baseurl}}/article/two-step/)": "Sync (see “two step”)",
		"[Below](#by-card)":                          "Below (see “by card”)",
		"[申请](/docs/%E5%8F%91%E7%A5%A8)，[[退款政策]]":    "申请（见「开发票」），「退款政策」",
		"[Run it](javascript:go)":                    "Run it",
	} {
		if got := doctext.Plain("help/team/roles.md", source, titles); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestARelativeLinkIsResolvedAgainstItsDocumentsAddress(t *testing.T) {
	const want = "Pay (https://a.example/help/pay) or ask (https://a.example/ask?a=1)"
	const links = `<a href="pay">Pay</a> or <a href="/ask?a=1">ask</a>`
	for _, tc := range []struct{ name, source, more string }{
		{"a.html", `<link rel="stylesheet" href="https://b.example/a.css"><link rel="canonical" href="https://a.example/help/fees">` + links, ""},
		{"a.html", `<base href="https://a.example/help/"><link rel="canonical" href="https://b.example/">` + links, ""},
		{"a.md", "[Pay][] or [ask][1] `a[0][1]`\n# Links\n[pay]: https://a.example/help/pay\n[1]: https://a.example/ask?a=1", " a[0][1]"},
		{"a.md", "---\nurl: https://a.example/help/fees\n---\n[Pay](pay) or [ask](/ask?a=1) `f[0](x)` [us](team.md)", " f[0](x) us (see “team”)"},
	} {
		doc, err := doctext.Read(t.Context(), tc.name, []byte(tc.source), nil)
		if err != nil || doctext.Plain(tc.name, doc.Chunks[0].Text, nil) != want+tc.more {
			t.Errorf("%s: got %+v and %v", tc.source, doc, err)
		}
	}
}

func TestRejoinMendsWhatWasCut(t *testing.T) {
	for _, source := range []string{"a | b\n--|--\n" + strings.Repeat("one cell | another\n", 100), "```\n" + strings.Repeat("echo one more line\n", 100) + "```"} {
		doc, err := doctext.Read(t.Context(), "a.md", []byte(source), nil)
		if err != nil || len(doc.Chunks) != 2 || doctext.Rejoin(doc.Chunks[0].Text, doc.Chunks[1].Text) != strings.TrimSpace(source) {
			t.Errorf("%.20q is not whole again: %v", source, err)
		}
	}
}

func FuzzPlain(f *testing.F) {
	f.Add("1. `a` <b>[c](https://d)</b> {% e %}\n\na|b\n-|-\n\ue0010\ue001|")
	f.Fuzz(func(t *testing.T, source string) {
		if got := doctext.Plain("a.md", source+"\n\n<!-- hidden", nil); strings.Contains(got, "\ue001") && !strings.Contains(source, "&#") {
			t.Errorf("got %q, which has a stand-in for code", got)
		}
	})
}
