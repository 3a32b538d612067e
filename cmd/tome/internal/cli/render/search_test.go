package render

import (
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
)

func TestAPassageIsShownWithoutMarkup(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.md", "<div class=\"tab\">\n\n![](a.png)\n\n{% hint %}\nChoose **Export**.\n{% endhint %}", "Choose Export."},
		{"a.md", "<b>__init__</b>\n```\n\nThen **save**.", "    <b>__init__</b>\n  Then save."},
		{"a.md", "**Run**:\n\n```\necho <b>\n```", "Run:\n      echo <b>"},
		{"a.txt", "2 **3** <b>", "2 **3** <b>"},
	} {
		found := client.Result{Source: client.Source{Layer: client.LayerDocument, Path: c.path}, Text: c.text}
		got := text(t, false, (*Page).Results, client.SearchResults{Results: []client.Result{found}})
		if want := c.path + "  (document)\n  " + c.want + "\n"; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	source := client.Source{Layer: client.LayerDocument, Path: "a.md", Heading: "Data > &#x20;Export {#export}"}
	if got := place(source); got != "a.md, Data > Export  (document)" {
		t.Errorf("got the place %q", got)
	}
}
