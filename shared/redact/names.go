package redact

import (
	"bytes"
	"slices"
	"strings"
)

// A kind says what a name promises about its value. Later kinds promise less.
type kind int

const (
	password   kind = iota // chosen by a person, so it may be short and simple
	token                  // made by a machine; the name also has harmless meanings
	unknownKey             // SOME_KEY, which is a secret only if its value is random
)

// nameRules know secrets by what they are called.
func nameRules() []rule {
	var rules []rule
	add := func(k kind, applies func(s *search, start int) bool, words ...string) {
		for _, word := range words {
			rules = append(rules, rule{word, func(s *search, start, end int) {
				if applies(s, start) {
					s.named(k, start, end)
				}
			}})
		}
	}
	anywhere := func(*search, int) bool { return true }
	add(password, anywhere, "password", "passwd", "passphrase", "secret", "密码", "密碼", "口令")
	add(password, (*search).startsWord, "pwd")
	add(password, (*search).endsSetting, "pass")
	add(token, anywhere, "token", "credential", "authorization", "密钥", "秘钥", "密鑰", "令牌")
	add(token, (*search).startsWord, "auth", "pass")
	add(token, (*search).isSecretKey, "key")
	add(unknownKey, func(s *search, at int) bool { return s.endsSetting(at) && isUpper(s.text[at]) }, "key")
	add(token, (*search).startsParameter, "sig=", "signature=")
	return rules
}

// startsWord tells db_pass and dbPass from bypass.
func (s *search) startsWord(at int) bool {
	return at == 0 || !isLetter(s.text[at-1]) || isLower(s.text[at-1]) && isUpper(s.text[at])
}

// endsSetting tells DB_PASS from the other meanings of "pass".
func (s *search) endsSetting(at int) bool {
	return at > 0 && s.text[at-1] == '_'
}

func (s *search) startsParameter(at int) bool {
	return at > 0 && strings.IndexByte("?&-", s.text[at-1]) >= 0
}

// isSecretKey tells api_key from the keys of maps, caches and keyboards, by the
// word before it.
func (s *search) isSecretKey(at int) bool {
	before := bytes.TrimRight(s.behind(at, 16), "_-. ")
	return slices.ContainsFunc([]string{
		"api", "access", "account", "admin", "app", "auth", "client", "deploy", "encryption", "hmac", "jwt", "license",
		"master", "private", "secret", "service", "session", "shared", "signing", "storage", "subscription",
	}, func(word string) bool {
		return len(before) >= len(word) && before[len(before)-1]|0x20 == word[len(word)-1] &&
			bytes.EqualFold(before[len(before)-len(word):], []byte(word))
	})
}

// link matches what leads from a keyword to its value. Other endings of the name
// than these (token_type, password_file) say that the value is something else.
var link = lazy(`^(?i:s?(?:[_.-]?(?:value|string|str|data|base|base64|b64|prod|production|staging|dev|test|old|new|\d{1,2}))?)(?:` +
	`(?:[\\"'` + "`" + `\]*]{0,3}[ \t]*(?:` +
	// 1: an assignment, perhaps with a type, or a Kubernetes variable
	`((?:: *&?[\w.\[\]]+ | string )?(?::=|\?=|=>|=)|:\*\*|:|：|\r?\n[ \t]+value:)|` +
	// 2: a sentence
	`((?i:(?:(?:for|of|on|to) (?:[\w.@'-]+ ){1,4}?)?(?:is|was|to)(?: now| set to| still)?(?::| ))|(?:就?是|为|(?:设置|设|改)[为成])[:：]?)` +
	`)[ \t]*)|` +
	// 3: an argument, or a comparison
	`(["']?(?:, ?|\(| ?[=!]==? ?))["']|` +
	// 4: an XML element; 5: mere space
	`(>)|([ \t]*))`)

// comparison is checked apart, since link would take its start for an assignment.
var comparison = lazy(`^==? ?["']`)

const linkWindow = 96

// named looks for a value after the keyword that lies between start and end.
func (s *search) named(k kind, start, end int) {
	if s.text[end-1] == '=' {
		end--
	}
	m := link().FindSubmatchIndex(s.ahead(end, linkWindow))
	at, how := end+m[1], prose
	switch {
	case m[2] >= 0:
		if compared := comparison().Find(s.ahead(at, 4)); compared != nil {
			at += len(compared) - 1
		}
		how = s.assignmentStyle(start, string(s.text[end:at]))
	case m[4] >= 0:
	case m[6] >= 0:
		at, k = at-1, max(k, token)
	case m[8] >= 0:
		how = literal
	case m[10] == m[11] && s.text[end-1] < 0x80:
		return // the name goes on
	case bytes.HasPrefix(s.name(start), []byte("--")):
		how = literal
	default:
		how = adjacent
	}
	s.value(at, k, how)
}

// name returns the part of the name that stands before its keyword.
func (s *search) name(keyword int) []byte {
	before := s.behind(keyword, 64)
	i := len(before)
	for i > 0 && (isAlnum(before[i-1]) || strings.IndexByte("_-.", before[i-1]) >= 0) {
		i--
	}
	return before[i:]
}

// assignmentStyle says whether a value without quotes can be code, given what
// leads to it from the keyword.
func (s *search) assignmentStyle(keyword int, link string) style {
	if s.text[keyword] >= 0x80 {
		return prose
	}
	if !strings.HasSuffix(link, "=") || strings.ContainsAny(link, " :") {
		return code
	}
	name := s.name(keyword)
	before := s.behind(keyword-len(name), 48)
	switch {
	case bytes.HasPrefix(name, []byte("-")), len(name) == 0 && connection().Match(before):
		return certain
	case isUpper(s.text[keyword+1]), bytes.HasSuffix(before, []byte("?")), bytes.HasSuffix(before, []byte("&")):
		return literal
	}
	return code
}

// connection matches the start of a connection string, up to its password.
var connection = lazy(`(?i)\b(?:server|host|port|database|dbname|catalog|source|user|username|uid|id)=[^\s;,"'()]+(?:; ?| )$`)
