package cli

import (
	"strings"
	"testing"
)

func TestASavedEmailIsReadInItsCharset(t *testing.T) {
	const parts = "Content-Type: multipart/mixed; boundary=a\n\n--a\nContent-Type: text/plain; charset=iso-8859-1\n\nCaf\xe9\n--a\n"
	for given, want := range map[string]string{
		"Subject: Caf\xe9\r\nContent-Type: text/plain; charset=\"windows-1252\"\r\n\r\n\x805": "Subject: Café\nContent-Type: text/plain; charset=\"windows-1252\"\n\n€5",

		"From a@example.com Mon Aug 3\nContent-Type: text/plain; charset=gb2312\n\n\xc3\xb7\xb5\xbc\xb3\xf6": "\n梅导出",
		parts + "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: base64\n\nw6k=\n--a--":   "\nCafé\n",
		parts + "Content-Type: text/plain; charset=koi8-r\n\n\xe9\n--a--":                                    "save it as UTF-8",
		"Content-Type: text/plain; charset=utf-8\n\nCaf\xe9":                                                 "save it as UTF-8",
		"Caf\xe9": "save it as UTF-8",
	} {
		got, err := decodeTicket([]byte(given))
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%q: got %q, want it to hold %q", given, got, want)
		}
	}
}
