package redact

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/text/lazy"
)

// A style says how surely the syntax around a value marks it as a literal, the surest first.
type style int

const (
	certain  style = iota // a flag or a connection string: even a plain word is the password
	literal               // in quotes or an environment file: it is no variable
	prose                 // after "is": it may be just the next word
	code                  // without quotes: it may be a variable or a type
	adjacent              // after nothing but a space
)

// A value longer than this is judged by its start.
const valueWindow = 256

// value redacts the value that starts at at, if it is a secret.
func (s *search) value(at int, m mention) {
	if s.closesBold(at, m) {
		at += len("**")
		at += len(s.ahead(at, 8)) - len(bytes.TrimLeft(s.ahead(at, 8), " \t"))
	}
	opener := opening().FindSubmatch(s.ahead(at, 12))
	if opener == nil {
		if !s.wholeLine(at, m) && !s.otherScript(at, m) {
			s.bareValue(at, m)
		}
		return
	}
	at += len(opener[0])
	k, how := m.kind, m.how
	if m.argument {
		k, m.how = max(k, token), literal
	}
	if how == code {
		how = literal
	}
	quote := opener[1]
	if closer, ok := closers[string(quote)]; ok {
		quote = []byte(closer)
	}
	n, closed := quotedLength(s.ahead(at, valueWindow), quote)
	if !closed && n < valueWindow {
		return // the quote ended a string, as in "password: "
	}
	if v := string(s.text[at : at+n]); !betweenStrings().MatchString(v) && (looksSecret(v, k, how) || s.isQuotedPassword(v, at+n, m)) {
		n, _ = quotedLength(s.text[at:], quote)
		s.add(at, at+n)
	}
}

// closesBold reports whether the marks at at end bold text that holds a name, and so open no value.
func (s *search) closesBold(at int, m mention) bool {
	if !bytes.HasPrefix(s.text[at:], []byte("**")) || strings.HasSuffix(m.link, " ") {
		return false
	}
	line := s.behind(at, valueWindow)
	return bytes.Count(line[bytes.LastIndexByte(line, '\n')+1:], []byte("**"))%2 == 1
}

var (
	opening = lazy.Regexp(`^(?:\[\]byte\(|[bru]|\$?@\$?)?("""|\*\*|\\*["']|` + "`" + `|[“‘「])`)
	closers = map[string]string{"“": "”", "‘": "’", "「": "」"}
	// betweenStrings matches the code in "token="+t1+"&".
	betweenStrings = lazy.Regexp(`^[,;)\]}]|^[+.].*[+.(\[]$`)
)

// quotedLength measures text up to the closing quote or the end of the line.
func quotedLength(text, quote []byte) (n int, closed bool) {
	for escaped := false; n < len(text) && text[n] != '\n' && text[n] != '\r'; n++ {
		if !escaped && bytes.HasPrefix(text[n:], quote) {
			return n, true
		}
		escaped = !escaped && text[n] == '\\'
	}
	return n, false
}

func (s *search) bareValue(at int, m mention) {
	k, how := m.kind, m.how
	n := bareLength(s.ahead(at, valueWindow))
	v, rest := string(s.text[at:at+n]), s.ahead(at+n, 2)
	if how != literal && how != certain {
		v = strings.TrimRight(v, ".:?")
	}
	looks := looksSecret(v, k, how) && (how < code || !isExpression(v, rest))
	if bytes.HasPrefix(rest, []byte("(")) || !looks && !s.isBarePassword(v, at+len(v), m) {
		return
	}
	if n == valueWindow {
		s.add(at, at+len(bytes.TrimRight(s.text[at:at+bareLength(s.text[at:])], ".")))
		return
	}
	s.add(at, at+len(v))
}

// bareLength measures a value that has no quotes.
func bareLength(text []byte) int {
	for i, b := range string(text) {
		if b <= ' ' || b >= 0x7f && !unicode.Is(unicode.Latin, b) || strings.ContainsRune("\"'`\\,;()[]{}<>|", b) {
			return i
		}
		if b == '&' && nextParameter().Match(text[i:min(i+40, len(text))]) {
			return i
		}
	}
	return len(text)
}

var (
	nextParameter = lazy.Regexp(`^&(?:[\w.-]+=|&|amp;)`)
	// expression matches selectors, negations, pointers, numbers and names in snake or camel case.
	expression = lazy.Regexp(`^[!&*@:-]*[A-Za-z_]\w*(?:(?:[?!]?\.|::|[-+*/])\w+)*(?:[?!]?\.|::)[A-Za-z_]\w*!?$` +
		`|^[!&*@:=+-]|^[\d.]+$|^0x[[:xdigit:]_]+$|^(?:[A-Za-z]*\d*_)+[A-Za-z]*\d*$|^[a-z]+\d?(?:[A-Z][a-z]{2,}\d?)+$`)
	// variable matches a name that is numbered at most once.
	variable = lazy.Regexp(`^[A-Za-z]+\d*[A-Za-z]*$`)
)

// isExpression reports whether v, followed by rest, reads as code.
func isExpression(v string, rest []byte) bool {
	if len(v) >= 32 && isRandom(v) && !strings.HasPrefix(v, "0x") {
		return false
	}
	if expression().MatchString(v) {
		return true
	}
	rest = bytes.TrimPrefix(rest, []byte(" "))
	return len(rest) > 0 && strings.IndexByte(",;)[]{}<|+", rest[0]) >= 0 && variable().MatchString(v) && !isRandom(v)
}
