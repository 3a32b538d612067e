package otsmock

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"
)

const maxClockSkew = 15 * time.Minute

func (s *Server) authenticate(r *http.Request, body []byte) error {
	if r.Method != http.MethodPost {
		return errMethod
	}
	if len(body) > maxBodyBytes {
		return errBodySize
	}
	header := func(name string) string { return r.Header.Get("x-ots-" + name) }
	for _, name := range []string{"date", "apiversion", "accesskeyid", "instancename", "contentmd5", "signature"} {
		if header(name) == "" {
			return invalid("Missing header: 'x-ots-%s'.", name)
		}
	}
	date, err := time.Parse(time.RFC3339, header("date"))
	secret, known := s.config.Secret(header("accesskeyid"), header("ststoken"))
	digest := md5.Sum(body)
	switch {
	case err != nil:
		return invalid("Invalid date format: %s.", header("date"))
	case header("apiversion") != "2015-12-31":
		return invalid("Unsupported API version: %s.", header("apiversion"))
	case !strings.EqualFold(header("instancename"), s.config.Instance):
		return denied("The instance is not found.")
	case !known:
		return denied("The AccessKeyID does not exist.")
	case !hmac.Equal([]byte(header("signature")), []byte(signature(r, secret))):
		return denied("Signature mismatch.")
	case s.config.Now().Sub(date).Abs() > maxClockSkew:
		return denied("Mismatch between system time and x-ots-date: " + header("date") + ".")
	case header("contentmd5") != base64.StdEncoding.EncodeToString(digest[:]):
		return denied("Mismatch between MD5 value of request body and x-ots-contentmd5 in header.")
	}
	return nil
}

func signature(r *http.Request, secret string) string {
	var names []string
	for name := range r.Header {
		if name = strings.ToLower(name); strings.HasPrefix(name, "x-ots-") && name != "x-ots-signature" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	mac := hmac.New(sha1.New, []byte(secret))
	mac.Write([]byte(r.URL.Path + "\nPOST\n\n"))
	for _, name := range names {
		mac.Write([]byte(name + ":" + strings.TrimSpace(r.Header.Get(name)) + "\n"))
	}
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
