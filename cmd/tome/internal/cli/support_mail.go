package cli

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"golang.org/x/net/html/charset"

	"github.com/tome/tome/shared/text/plaintext"
)

const maxMailDepth = 8 // of parts within parts

// decodeTicket returns a ticket's file in UTF-8, which is all that a request can carry.
// A saved email may be in the charset that it declares.
func decodeTicket(data []byte) ([]byte, error) {
	text, err := plaintext.Decode(data)
	if !errors.Is(err, plaintext.ErrEncoding) {
		return text, err
	}
	names := rawCharsets(data)
	if len(names) != 1 || names[0] == "utf-8" {
		return nil, errors.New("it is not in UTF-8, nor an email in one charset that it declares; save it as UTF-8")
	}
	declared, _ := charset.Lookup(names[0])
	if text, err = declared.NewDecoder().Bytes(data); err != nil {
		return nil, err
	}
	return plaintext.Decode(text)
}

// rawCharsets returns the known charsets of the parts of an email whose text is not encoded as ASCII.
func rawCharsets(data []byte) (names []string) {
	if bytes.HasPrefix(data, []byte("From ")) { // a mailbox file's line
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	m, _ := message.Read(bytes.NewReader(data)) // a charset that is left undecoded is an error, and there is a message too
	if m == nil {
		return nil
	}
	_ = m.Walk(func(path []int, part *message.Entity, _ error) error { // a mail that is cut short has its first parts
		if len(path) > maxMailDepth {
			return errors.ErrUnsupported
		}
		_, params, _ := part.Header.ContentType()
		disposition, _, _ := part.Header.ContentDisposition()
		transfer := strings.ToLower(part.Header.Get("Content-Transfer-Encoding"))
		if disposition == "attachment" || transfer == "base64" || transfer == "quoted-printable" || strings.EqualFold(params["charset"], "us-ascii") {
			return nil
		}
		if _, name := charset.Lookup(params["charset"]); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		return nil
	})
	return names
}
