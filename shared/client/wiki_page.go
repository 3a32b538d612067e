package client

// ListWikiPagesRequest asks for the pages of a project's wikis.
type ListWikiPagesRequest struct {
	Scope
}

// A WikiPageList is in order of path.
type WikiPageList struct {
	Basis
	Pages []ListedWikiPage `json:"pages"`
}

// A ListedWikiPage is a page without its content.
type ListedWikiPage struct {
	Path        string   `json:"path" doc:"From the repository's root."`
	Title       string   `json:"title"`
	Kind        string   `json:"kind,omitempty" doc:"index, log, architecture, decisions, component, source, entity or answer."`
	Description string   `json:"description,omitempty"`
	MadeBy      string   `json:"made_by,omitempty" doc:"The rules or the model that wrote it."`
	Uncommitted bool     `json:"uncommitted,omitempty"`
	Stale       bool     `json:"stale" doc:"Something that it rests on has changed, so no search or answer quotes it."`
	Changed     []string `json:"changed,omitempty" doc:"What has, as in \"file pay/retry.go\" or \"memory m1 (gone)\"."`
}

// ShowWikiPageRequest names a page.
type ShowWikiPageRequest struct {
	Scope
	Path string `json:"path" query:"path" doc:"As the list of pages gives it."`
}

// A WikiPage is a page that is ready to be shown.
type WikiPage struct {
	Basis
	ListedWikiPage
	Content   []WikiNode `json:"content"`
	Truncated bool       `json:"truncated,omitempty" doc:"The content stops at a line that is too long or too deeply nested."`
}

// A WikiNodeKind says what part of a page a node is.
type WikiNodeKind string

// The kinds of block, and then of span.
const (
	WikiHeading     WikiNodeKind = "heading"
	WikiParagraph   WikiNodeKind = "paragraph"
	WikiQuote       WikiNodeKind = "quote"
	WikiList        WikiNodeKind = "list"
	WikiOrderedList WikiNodeKind = "ordered_list"
	WikiItem        WikiNodeKind = "item"
	WikiTable       WikiNodeKind = "table"
	WikiHeaderRow   WikiNodeKind = "header_row"
	WikiRow         WikiNodeKind = "row"
	WikiCell        WikiNodeKind = "cell"
	WikiCodeBlock   WikiNodeKind = "code_block"
	WikiRule        WikiNodeKind = "rule"

	WikiText     WikiNodeKind = "text"
	WikiCode     WikiNodeKind = "code"
	WikiEmphasis WikiNodeKind = "emphasis"
	WikiStrong   WikiNodeKind = "strong"
	WikiBreak    WikiNodeKind = "break"
	WikiPageLink WikiNodeKind = "page_link" // to a page of a wiki
	WikiFileLink WikiNodeKind = "file_link" // to a file that has a card
	WikiWebLink  WikiNodeKind = "web_link"  // to an http or https URL
)

// MaxWikiDepth bounds how deep nodes nest. What lies deeper comes as text.
const MaxWikiDepth = 16

// A WikiNode is a block or a span of a page. It holds no markup: HTML comes as
// text, and a link that leads nowhere as its label.
type WikiNode struct {
	Kind     WikiNodeKind `json:"kind" doc:"heading, paragraph, quote, list, ordered_list, item, table, header_row, row, cell, code_block, rule, text, code, emphasis, strong, break, page_link, file_link or web_link."`
	Text     string       `json:"text,omitempty" doc:"Of text, code and a code_block."`
	Level    int          `json:"level,omitempty" doc:"Of a heading, from 1 to 6."`
	Start    int          `json:"start,omitempty" doc:"The first number of an ordered_list."`
	Language string       `json:"language,omitempty" doc:"Of a code_block."`
	Target   string       `json:"target,omitempty" doc:"Of a link: a path from the repository's root, or a URL."`
	Children []WikiNode   `json:"children,omitempty"`
}
