package doctext

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxInherited = 16 // styles that one is based on, which may go in a circle
	listLevels   = 9
)

// A style is what matters of the look of a paragraph or a run.
type style struct {
	name        string // in lower case, and for Word's own styles in English whatever its language
	outline     string // "0" for the outermost heading
	list, level string
	hidden      string
}

func styleOf(paragraph, run *element) style {
	s := style{outline: paragraph.value("outlineLvl"), list: paragraph.value("numPr", "numId"), level: paragraph.value("numPr", "ilvl")}
	if vanish := run.find("vanish"); vanish != nil {
		s.hidden = cmp.Or(vanish.attr("val"), "true")
	}
	return s
}

// over fills what s leaves open from base.
func (s style) over(base style) style {
	return style{
		name: cmp.Or(s.name, base.name), outline: cmp.Or(s.outline, base.outline),
		list: cmp.Or(s.list, base.list), level: cmp.Or(s.level, base.level), hidden: cmp.Or(s.hidden, base.hidden),
	}
}

func (s style) isHidden() bool { return s.hidden == "true" || s.hidden == "1" || s.hidden == "on" }

func (s style) isCode() bool {
	return strings.HasSuffix(" "+s.name, " code") || strings.Contains(s.name, "preformatted") || s.name == "code block"
}

// heading returns the level of a heading from 1, or else 0.
func (s style) heading() int {
	if n, err := strconv.Atoi(s.outline); err == nil && n >= 0 && n < listLevels {
		return n + 1
	}
	return 0
}

// readStyles returns the styles by id, each with what it inherits.
func readStyles(part *element) map[string]style {
	own, bases := map[string]style{}, map[string]string{}
	for id, e := range part.by("style", "styleId") {
		s := styleOf(e.find("pPr"), e.find("rPr"))
		s.name = strings.ToLower(e.value("name"))
		if n, err := strconv.Atoi(strings.TrimPrefix(s.name, "heading ")); err == nil && strings.HasPrefix(s.name, "heading ") {
			s.outline = strconv.Itoa(n - 1)
		}
		own[id], bases[id] = s, e.value("basedOn")
	}
	styles := map[string]style{}
	for id, s := range own {
		for base, n := bases[id], 0; base != "" && n < maxInherited; base, n = bases[base], n+1 {
			s = s.over(own[base])
		}
		styles[id] = s
	}
	delete(styles, "")
	return styles
}

// A listLevel is how the items at one depth of a list are marked.
type listLevel struct {
	format  string
	start   int
	restart bool // the list's first item starts again, and does not go on from another list's
}

// A list numbers items. Lists of one definition share their counts.
type list struct {
	levels [listLevels]listLevel
	next   *[listLevels]*int
}

// readLists returns the lists by id.
func readLists(part *element) map[string]*list {
	definitions, lists := map[string]list{}, map[string]*list{}
	for id, e := range part.by("abstractNum", "abstractNumId") {
		l := list{next: new([listLevels]*int)}
		for depth, level := range e.by("lvl", "ilvl") {
			start, _ := strconv.Atoi(cmp.Or(level.value("start"), "1"))
			l.levels[depthOf(depth)] = listLevel{format: level.value("numFmt"), start: start}
		}
		definitions[id] = l
	}
	for id, e := range part.by("num", "numId") {
		l, ok := definitions[e.value("abstractNumId")]
		for depth, override := range e.by("lvlOverride", "ilvl") {
			level := &l.levels[depthOf(depth)]
			level.format = cmp.Or(override.value("lvl", "numFmt"), level.format)
			if start, err := strconv.Atoi(override.value("startOverride")); err == nil {
				level.start, level.restart = start, true
			}
		}
		if ok {
			lists[id] = &l
		}
	}
	return lists
}

func depthOf(level string) int {
	n, _ := strconv.Atoi(level) // none is the outermost
	return min(max(n, 0), listLevels-1)
}

// mark returns what stands before the next item at a depth. Letters and Roman numerals become numbers.
func (l *list) mark(depth int) string {
	level, indent := &l.levels[depth], strings.Repeat("   ", depth)
	if l.next[depth] == nil || level.restart {
		l.next[depth], level.restart = new(level.start), false
	}
	clear(l.next[depth+1:])
	*l.next[depth]++
	switch level.format {
	case "none":
		return indent
	case "bullet", "":
		return indent + "- "
	}
	return fmt.Sprintf("%s%d. ", indent, *l.next[depth]-1)
}
