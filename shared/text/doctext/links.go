package doctext

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
)

var (
	absoluteURL = lazy.Regexp(`(?i)^(?:https?://|mailto:|tel:)`)
	// linkOrCode matches code, or else a link's target, or else its words and the label of its definition.
	linkOrCode = lazy.Regexp("(?ms)^[ \t>]*```.*?(?:^[ \t>]*```|\\z)|`[^`\n]+`|" + `\]\(([^\s()<>{}]+)|\[([^\[\]\n]+)\]\[([^\]\n]*)\]`)
	definition = lazy.Regexp(`(?m)^ {0,3}\[([^\]^\n]+)\]: +<?([^\s<>]+)`)
)

// Titles are those of the documents that a link may lead to, by their names.
type Titles map[string]string

// withAddress writes a link in the document that has a name as its words and then its address.
// If that cannot be followed from outside the site, the page that it leads to is named instead.
func (t Titles) withAddress(name, words, target string) string {
	address := bareAddress(target)
	switch {
	case !absoluteURL().MatchString(target):
		return withPage(strings.TrimSuffix(words, ".md"), t.pageAt(name, target))
	case strings.Contains(words, address):
		return words
	case strings.TrimSpace(words) == "", strings.Contains(words, ".") && strings.Contains(address, words):
		return address
	}
	return words + " (" + address + ")"
}

// bareAddress returns a link's address as a person writes it: a mailbox has no scheme, subject or body.
func bareAddress(target string) string {
	if mailbox, ok := strings.CutPrefix(target, "mailto:"); ok {
		mailbox, _, _ = strings.Cut(mailbox, "?")
		return mailbox
	}
	return strings.TrimPrefix(target, "tel:")
}

// pageAt returns the title of what a relative link in a document leads to, or else the last words of its target.
func (t Titles) pageAt(name, target string) string {
	to, err := url.Parse(target)
	if err != nil || to.Scheme != "" {
		return ""
	} else if to.Path == "" {
		return spaced(to.Fragment)
	}
	file := path.Join(path.Dir(name), to.Path)
	if title := cmp.Or(t[file], t[file+".md"], t[path.Join(file, "README.md")], t[path.Join(file, "index.md")]); title != "" {
		return spaced(title)
	}
	// A site's addresses seldom follow its folders, but mostly keep its files' names.
	var alike []string
	for other, title := range t {
		if pageName(other) == pageName(file) {
			alike = append(alike, title)
		}
	}
	if len(alike) == 1 {
		return spaced(alike[0])
	}
	return spaced(pageName(file))
}

// pageName returns the part of a path that names its page.
func pageName(file string) string {
	name := path.Base(file)
	if ending := strings.ToLower(path.Ext(name)); isMarkdown(name) || ending == ".html" || ending == ".htm" {
		name = name[:len(name)-len(ending)]
	}
	if name == "README" || name == "index" {
		name = path.Base(path.Dir(file))
	}
	return strings.Trim(name, "./")
}

// spaced turns a slug into words, and leaves a title or a file's name as it is.
func spaced(name string) string {
	if strings.ContainsAny(name, " .") || name != strings.ToLower(name) {
		return name
	}
	return strings.NewReplacer("-", " ", "_", " ").Replace(name)
}

// withPage writes a link's words and the name of its page, or the words in quotes if they have that name.
func withPage(words, page string) string {
	switch {
	case page == "", strings.TrimSpace(words) == "":
		return words
	case !saysName(words, page):
		return words + seeAlso(words, page)
	case hasChinese(words):
		return "「" + words + "」"
	}
	return "“" + words + "”"
}

// seeAlso names a page, in the language of the words before it.
func seeAlso(words, page string) string {
	if hasChinese(words + page) {
		return "（见「" + page + "」）"
	}
	return " (see “" + page + "”)"
}

func hasChinese(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// saysName reports whether a link's words have the name of its page.
func saysName(words, page string) bool {
	letters := func(text string) string {
		return string(slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	}
	return strings.Contains(letters(words), letters(page))
}

// ownAddress returns the first of what a document gives as its address that is one on the web, or nil.
func ownAddress(given ...string) *url.URL {
	const longest = 300 // bytes, since every link may repeat it
	for _, address := range given {
		if u, err := url.Parse(address); err == nil && len(address) <= longest && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" {
			return u
		}
	}
	return nil
}

// resolve returns a link's target as seen from a document's address, if that is known.
// A site serves a Markdown file under an address of its own choosing, so a link to one stays.
func resolve(base *url.URL, target string) string {
	to, err := url.Parse(target)
	if base == nil || err != nil || target == "" || to.IsAbs() || isMarkdown(to.Path) && !isMarkdown(base.Path) {
		return target
	}
	return base.ResolveReference(to).String()
}

// withTargets returns Markdown whose links can be followed from any one section:
// each is resolved, and has its target in the place of a reference to a definition.
func withTargets(base *url.URL, source []byte) []byte {
	defined := map[string]string{}
	for _, m := range definition().FindAllSubmatch(source, maxHeadings) {
		defined[strings.ToLower(string(m[1]))] = string(m[2])
	}
	if base == nil && len(defined) == 0 {
		return source
	}
	room := client.MaxDocumentBytes // for targets, since one may be used many times
	return linkOrCode().ReplaceAllFunc(source, func(found []byte) []byte {
		m, written := linkOrCode().FindStringSubmatch(string(found)), string(found)
		if m == nil || room < 0 {
			return found
		} else if m[1] != "" && m[1][0] != '#' {
			written = "](" + resolve(base, m[1])
		} else if target := defined[strings.ToLower(cmp.Or(m[3], m[2]))]; target != "" {
			written = "[" + m[2] + "](" + resolve(base, target) + ")"
		}
		room -= len(written) - len(found)
		return []byte(written)
	})
}
