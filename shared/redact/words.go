package redact

import (
	"slices"
	"strings"
	"sync"
)

// A wordList is a set of words in small letters.
type wordList func() map[string]bool

func listOf(words string) wordList {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

func (l wordList) has(word string) bool { return l()[strings.ToLower(word)] }

func (l wordList) hasAny(words []string) bool { return slices.ContainsFunc(words, l.has) }

var (
	// reserved words are a language's or a schema's.
	reserved = listOf(`true false yes no on off none null nil undefined empty required optional nullable auto enabled disabled unset uint8array
		str string text bytes bool boolean int integer number char varchar any unknown object function func fn lambda async await new
		self this env inherit hidden masked filtered redacted todo tbd n/a`)

	// grammar words hold a sentence together.
	grammar = listOf(`a an the this that these those my your our their his her its it it's i i'm i'll we you he she they me us them
		and or but so nor if then than as because since when while where which who what why how whether unless until though although
		at by for from in into of off on onto out over to under up via with within without after before above below between through per like
		is isn't was are were be been being am has have had do does doesn't did don't can can't cannot could may might must should will won't would
		not no never also too very only just still now already always again here there both either neither each every all any some one
		please thanks ok okay etc instead else yet later once less more most
		try use log login go run check connect keep remember put add let tell see`)

	// remarks are said of a password, or follow the word to name something else.
	remarks = listOf(`wrong right correct incorrect valid invalid bad good fine weak strong short long shorter longer simple complex easy hard
		blank absent present same different identical equal unique random safe unsafe secure insecure private public sensitive visible old
		mandatory necessary unnecessary available case-sensitive case-insensitive plain plaintext cleartext clear temporary permanent common
		set reset sent kept known unknown shown given taken chosen written forgotten stolen broken lost found read gone made left held built
		ready ok okay something anything nothing whatever part default enough true real fake similar numeric alphanumeric compromised
		missing working failing matching showing expiring changing pending loading leaking coming going getting using hashing handling
		field fields input inputs box form page screen dialog prompt flag option argument parameter param variable value file column
		hash hashes login logins auth authentication protection policy rules requirements strength length manager recovery change update
		updates accounts scheme generator confirmation confirm validation verification check encryption storage support flow grant mode type entry link email combination
		continue proceed access match use work see get make sign log enable unlock verify protect
		bcrypt scrypt argon2 argon2id pbkdf2 md5 sha1 sha256 sha-256 base64 aes rsa sm2 sm3 sm4 jwt api url uuid ascii utf-8`)

	// aboutWords, in a name, make it the name of something other than the secret.
	aboutWords = listOf(`show hide toggle forgot forget reset change update edit enter ask prompt get read has is use uses require requires
		need needs allow enable disable skip no without invalid wrong incorrect missing empty bad weak existing generate
		field param header column label title hint placeholder prop property attr type kind mode flag icon route url path page action event
		err error msg message`)

	// secretWords, in a value, make it the name of a variable that holds the secret.
	secretWords = listOf(`password passwords passwd passphrase pass pwd pw secret secrets token key apikey hash hashed credential credentials creds`)
)

var wordOfName = lazy(`[A-Z]?[a-z]+|[A-Z]+`)

// wordsOf splits a name in any of its spellings, and gives the words in small letters.
func wordsOf(name string) []string {
	words := wordOfName().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// participle matches "hashed", "safely" and "readable".
var participle = lazy(`(?i)^[a-z-]{2,}(?:[^e]ed|[^l]ly|ally|ully|[ai]ble)$|^used$`)

// isRemark reports whether a word goes on with a sentence about a password.
func isRemark(word string) bool {
	word, _, _ = strings.Cut(strings.TrimRight(word, "!*_~"), "/")
	return grammar.has(word) || reserved.has(word) || remarks.has(word) || participle().MatchString(word)
}
