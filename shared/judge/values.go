package judge

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The kinds of value that are known by their shape.
const (
	number   = "number" // with no unit, or a count of things
	duration = "duration"
	schedule = "schedule"
	size     = "size"
	percent  = "percentage"
	price    = "price"
	clock    = "time of day"
	version  = "version"
	region   = "region"
	extent   = "resolution"
	locale   = "locale"
	place    = "place"
	owner    = "owner"
	name     = "name" // of something that the lexicon lacks
)

// times is the unit of a count of repeats.
const times = "times"

var (
	numberPattern = pattern(`^(\$?)(\d[\d,]*(?:\.\d+)?)\+?([a-z%/]*)$`)
	clockPattern  = pattern(`^\d\d?:\d\d(am|pm)?$|^\d\d?(am|pm)$|^(midnight|noon)$`)
	dottedPattern = pattern(`^v\d+(\.\d+)*$|^\d+(\.(\d+|x)){2,}$|^\d+\.x$`)
	extentPattern = pattern(`^\d{2,}x\d{2,}$|^\d{3,4}p$`)
	regionPattern = pattern(`^(us|eu|ap|sa|ca|me|af|cn|asia|europe|australia)-[a-z]+(-?\d)?$|^(east|west|north|central)(us|europe)\d?$`)
	localePattern = pattern(`^[a-z]{2}[-_][A-Z]{2}$`)
)

// measure returns the kind of a unit and how many of the kind's base it is.
func measure(unit string) (kind string, scale float64) {
	switch unit {
	case "ms", "millisecond", "milliseconds", "millis", "毫秒":
		return duration, 1
	case "s", "sec", "secs", "second", "seconds", "秒", "秒钟":
		return duration, 1e3
	case "m", "min", "mins", "minute", "minutes", "分钟":
		return duration, 60e3
	case "h", "hr", "hrs", "hour", "hours", "小时", "个小时":
		return duration, 3600e3
	case "d", "day", "days", "天":
		return duration, 86400e3
	case "week", "weeks", "周", "星期":
		return duration, 7 * 86400e3
	case "fortnight", "fortnights":
		return duration, 14 * 86400e3
	case "month", "months", "个月":
		return duration, 30 * 86400e3
	case "year", "years", "年":
		return duration, 365 * 86400e3
	case "bytes", "字节":
		return size, 1
	case "kb", "kib":
		return size, 1 << 10
	case "mb", "mib", "mi", "megabytes", "兆":
		return size, 1 << 20
	case "gb", "gib", "gi", "g", "gigabytes", "gigs":
		return size, 1 << 30
	case "tb", "tib":
		return size, 1 << 40
	case "%", "percent":
		return percent, 1
	case "dollars", "euros", "元", "块":
		return price, 1
	case "am", "pm", "点":
		return clock, 1
	case "k", "thousand", "千":
		return number, 1e3
	case "万":
		return number, 1e4
	case "million":
		return number, 1e6
	case "times", "x", "次", "条", "个", "人", "个人", "行", "位", "台", "份", "遍", "张":
		return number, 1
	}
	return "", 0
}

// spelled reads a number that is written in words, and says how many atoms it takes.
func spelled(atoms []word) (value float64, n int) {
	small := strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	if i := slices.Index(small, atoms[0].low); i >= 0 {
		return float64(i), 1
	}
	switch atoms[0].low {
	case "twice":
		return 2, 1
	case "fifteen":
		return 15, 1
	}
	if i := slices.Index(strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety"), atoms[0].low); i >= 0 {
		return float64(20 + 10*i), 1
	}
	digit := 0
	for ; n < min(4, len(atoms)) && atoms[n].isHan(); n++ {
		switch r := strings.Replace(atoms[n].raw, "两", "二", 1); {
		case strings.Contains("一二三四五六七八九", r):
			digit = strings.Index("一二三四五六七八九", r)/len(r) + 1
		case r == "十":
			value, digit = value+10*float64(max(digit, 1)), 0
		case r == "百":
			value, digit = value+100*float64(max(digit, 1)), 0
		default:
			return value + float64(digit), n
		}
	}
	return value + float64(digit), n
}

// quantity reads the number, with its unit, that the atoms begin with. n is how
// many atoms it takes, and 0 if there is none.
func quantity(atoms, before []word) (s sense, unit string, n int) {
	var previous word
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	kind, low := number, atoms[0].low
	value, n := spelled(atoms)
	if (low == "a" || low == "an") && len(atoms) > 1 && slices.Contains([]string{"for", "after", "to", "is", "within", "last", "lasts", "of", "make it", "make that"}, previous.low) {
		if k, scale := measure(atoms[1].low); k == duration {
			return sense{kinds: []string{duration}, key: strconv.FormatFloat(scale, 'f', -1, 64)}, "", 2
		}
	}
	inWords := n > 0
	if !inWords {
		if !strings.ContainsAny(low[:1], "0123456789$vmn") {
			return s, "", 0
		} else if clockPattern().MatchString(low) {
			return sense{kinds: []string{clock}, key: strings.TrimPrefix(low, "0")}, "", 1
		} else if dottedPattern().MatchString(low) {
			return sense{kinds: []string{version}, key: strings.TrimPrefix(low, "v")}, "", 1
		}
		if extentPattern().MatchString(low) {
			return sense{kinds: []string{extent}, key: low}, "", 1
		}
		m := numberPattern().FindStringSubmatch(low)
		if m == nil {
			return s, "", 0
		}
		value, _ = strconv.ParseFloat(strings.ReplaceAll(m[2], ",", ""), 64)
		if n, unit = 1, m[3]; m[1] != "" {
			kind = price
		}
	}
	for width := min(3, len(atoms)-n); unit == "" && width > 0; width-- {
		joined := ""
		for _, a := range atoms[n : n+width] {
			joined += a.low
		}
		if k, _ := measure(joined); k != "" && (width == 1 || atoms[n].isHan()) {
			unit, n = joined, n+width
		}
	}
	k, scale := measure(unit)
	switch {
	case inWords && (unit == "" || k == number) && value == 1, inWords && unit == "" && atoms[0].isHan():
		// "One" is an article or a pronoun, unless it stands before a plain noun.
		if _, known := lexicon().longest(atoms[n:]); low != "one" || known > 0 || n == len(atoms) || atoms[n].isMark() || previous.is(function|points) && !previous.is(onto) {
			return s, "", 0
		}
	case k == duration && (previous.low == "every" || previous.low == "每" || previous.low == "每隔" || n+1 < len(atoms) && atoms[n].low+atoms[n+1].low == "一次"):
		kind, value, unit = schedule, value*scale, ""
	case unit == "times" || unit == "次":
		unit = times
	case k != "":
		if value, unit = value*scale, ""; kind != price {
			kind = k
		}
	case unit == "" && previous.isValue() && !previous.isQuantity() && !inWords && (n == len(atoms) || !strings.HasSuffix(atoms[n].low, "s")):
		return sense{kinds: []string{version}, key: low}, "", n
	}
	return sense{kinds: []string{kind}, key: strconv.FormatFloat(value, 'f', -1, 64)}, unit, n
}

func (w word) isQuantity() bool {
	return w.isValue() && slices.Contains([]string{number, duration, schedule, size, percent, price, clock, version, "day"}, w.kinds[0])
}

func (w word) has(kind string) bool { return slices.Contains(w.kinds, kind) }

// classify settles what the dictionary cannot, from a word's shape and neighbours.
// In a title, a capital says nothing.
func classify(words []word, i int, title bool) {
	w := &words[i]
	opens := i == 0 || words[i-1].isMark() && words[i-1].raw != "," && words[i-1].raw != ":"
	closes := i+1 == len(words) || words[i+1].isMark() || words[i+1].is(filler)
	capital := unicode.IsUpper(firstRune(w.raw)) && !title
	switch {
	case w.ordinary:
		if capital && (!opens || w.cues == 0 && w.idea == "" || w.raw == strings.ToUpper(w.raw)) || w.cues&^chore == 0 && suggested(words, i) {
			w.cues = 0
		} else {
			w.kinds, w.key = nil, ""
		}
	case w.low == "麻烦" && (i == 0 || words[i-1].isMark()) && i+1 < len(words) && !words[i+1].isMark():
		w.cues = filler
	case w.low == "先" && slices.ContainsFunc(words[i:min(i+6, len(words))], func(o word) bool { return o.low == "再" || strings.Contains(o.low, "后") }):
		w.cues = function // it orders two steps, and does not mean "for now"
	case w.stem == "page" && !slices.ContainsFunc(words[i+1:min(i+5, len(words))], func(o word) bool { return o.low == "team" || o.start == w.end+1 && unicode.IsUpper(firstRune(o.raw)) }):
		w.cues &^= refers // a noun, and no call for help
	case w.low == "shows" && !opens && !slices.ContainsFunc(words[i:min(i+4, len(words))], func(o word) bool { return o.low == "a" || o.low == "an" || o.is(gripe|negates) && o.start != w.start }):
		w.cues = verb
	case (w.low == "left" || w.low == "right") && !opens && (words[i-1].low == "the" || words[i-1].low == "a" || !closes && len(termsOf(words[i+1])) > 0 && !words[i+1].is(past) && slices.ContainsFunc(words[max(0, i-3):i], word.leads)):
		w.cues = 0 // a side
	case w.low == "again" && !opens && words[i-1].isValue() && closes:
		w.cues = reverts
	case w.low == "then" && !opens && len(words[i-1].terms) > 0 && closes:
		w.cues |= change | faint
	case (w.low == "morning" || w.low == "afternoon") && !opens && (words[i-1].has("day") || words[i-1].is(modal)):
		w.cues = 0
	case w.has(number):
		if i+1 < len(words) && w.unit == "" {
			if next := words[i+1]; !next.isHan() && len(termsOf(next)) > 0 {
				w.unit = termsOf(next)[0]
			}
		}
	case w.key != "" || w.cues != 0 || w.idea != "" || w.isMark() || w.isHan():
	case regionPattern().MatchString(w.low):
		w.kinds, w.key = []string{region}, w.low
	case localePattern().MatchString(w.raw):
		w.kinds, w.key = []string{locale}, w.low
	case strings.ContainsAny(w.low, "/.:#@_-0123456789"):
		w.kinds, w.key = []string{name}, w.low
		if strings.ContainsAny(w.low, "/#") {
			w.kinds = []string{place}
		}
		for _, part := range strings.FieldsFunc(w.low, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if s := lexicon().written[" "+part]; !s.ordinary {
				w.kinds = append(w.kinds, s.kinds...)
			}
		}
	case picked(words, i), capital && !opens && w.raw != strings.ToUpper(w.raw), strings.ContainsFunc(w.raw[1:], unicode.IsUpper) && strings.ContainsFunc(w.raw[2%len(w.raw):len(w.raw)-1], unicode.IsLower):
		w.kinds, w.key = []string{name}, strings.TrimSuffix(w.low, "'s")
	}
}

var commonEnding = pattern(`(s|ing|ion|ed|ly|ment)$`)

// picked reports whether a word stands where the name of a choice does: "use
// tox", "switch to nox".
func picked(words []word, i int) bool {
	if i == 0 || commonEnding().MatchString(words[i].low) || words[i].pole != 0 || i+1 < len(words) && len(termsOf(words[i+1])) > 0 && !words[i+1].isHan() {
		return false
	}
	before := words[i-1]
	return before.stem == "use" || before.low == "用" || before.is(settles) && before.is(agrees|light) ||
		(before.low == "to" || before.isHan() && before.is(change)) && cuesOf(words[max(0, i-6):i])&change != 0
}

// titleLength returns how many of the words are a heading in title case.
func titleLength(words []word) int {
	capitals := 0
	for i, w := range words {
		if endsSentence(w.raw) && capitals > 1 {
			return i
		} else if r := firstRune(w.raw); endsSentence(w.raw) || unicode.IsLower(r) && !w.is(function|scopes) || w.is(light) {
			break
		} else if unicode.IsUpper(r) && w.key == "" {
			capitals++
		}
	}
	return 0
}

// suggested reports whether the words near an ordinary word show that it names
// an alternative: "use black", "logs at debug".
func suggested(words []word, i int) bool {
	closes := i+1 == len(words) || words[i+1].isMark() || words[i+1].is(^contentful) || words[i+1].low == "level" || words[i+1].isHan()
	if i > 0 && closes && (words[i-1].stem == "use" || words[i-1].is(onto|drops|change|settles|reverts)) {
		return true
	}
	hints := set{}
	for _, hint := range atoms(words[i].kinds[0]) {
		hints.add(hint.stem)
	}
	return (closes || words[i].has("answer length")) && slices.ContainsFunc(words[max(0, i-6):min(len(words), i+4)], func(w word) bool { return hints[w.stem] || hints[w.idea] })
}

// sameKind returns the kind that two values share, or "".
func sameKind(a, b word) string {
	repeats := func(w word) bool { return w.unit == times || w.unit == "retri" }
	for _, kind := range a.kinds {
		if b.has(kind) && (kind != number || a.unit == b.unit || repeats(a) && repeats(b) || a.unit == "" || b.unit == "") {
			return kind
		}
	}
	stores := func(w word) bool { return w.isValue() && strings.HasSuffix(w.kinds[0], "storage") }
	if a.has(place) && stores(b) || b.has(place) && stores(a) {
		return place
	}
	// A bare number takes the unit of what it replaces.
	if a.has(number) && a.unit == "" && b.isQuantity() && !b.has("day") {
		return b.kinds[0]
	} else if b.has(number) && b.unit == "" && (a.has(percent) || a.has(version)) {
		return a.kinds[0]
	}
	return ""
}
