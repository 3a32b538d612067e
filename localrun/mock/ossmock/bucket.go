package ossmock

import (
	"cmp"
	"crypto/md5"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"hash/crc64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

type bucket struct {
	acl        string
	versioning string // "" until it is first set
	objects    map[string]object
}

type object struct {
	data     []byte
	etag     string
	modified time.Time
}

func (o object) header() http.Header {
	return http.Header{
		"Etag":                 {o.etag},
		"X-Oss-Hash-Crc64ecma": {strconv.FormatUint(crc64.Checksum(o.data, crc64.MakeTable(crc64.ECMA)), 10)},
	}
}

func (s *Server) create(name, acl string) *reply {
	acl = cmp.Or(acl, "private")
	switch {
	case len(name) < 3 || len(name) > 63 || strings.Trim(name, "-") != name || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return refuse(http.StatusBadRequest, "InvalidBucketName", "The specified bucket is not valid.")
	case !slices.Contains([]string{"private", "public-read", "public-read-write"}, acl):
		return invalid("no such bucket access control exists")
	case s.buckets[name] != nil:
		return refuse(http.StatusConflict, "BucketAlreadyExists", "The requested bucket name is not available.")
	}
	s.buckets[name] = &bucket{acl: acl, objects: map[string]object{}}
	return &reply{status: http.StatusOK}
}

func (b *bucket) info() *reply {
	return inXML(http.StatusOK, struct {
		XMLName    xml.Name `xml:"BucketInfo"`
		ACL        string   `xml:"Bucket>AccessControlList>Grant"`
		Versioning string   `xml:"Bucket>Versioning,omitempty"`
	}{ACL: b.acl, Versioning: b.versioning})
}

func (b *bucket) setVersioning(body []byte) *reply {
	var wanted struct{ Status string }
	if xml.Unmarshal(body, &wanted) != nil || wanted.Status != "Enabled" && wanted.Status != "Suspended" {
		return refuse(http.StatusBadRequest, "MalformedXML", "The XML you provided was not well-formed.")
	}
	b.versioning = wanted.Status
	return &reply{status: http.StatusOK}
}

func (s *Server) put(b *bucket, key string, header http.Header, body []byte) *reply {
	s.stats.Puts++
	s.stats.Uploaded += int64(len(body))
	old, exists := b.objects[key]
	sum, claimed := md5.Sum(body), header.Get("Content-MD5")
	switch {
	case len(key) > 1023 || !utf8.ValidString(key) || key[0] == '/' || key[0] == '\\':
		return refuse(http.StatusBadRequest, "InvalidObjectName", "The specified object is not valid.")
	case claimed != "" && claimed != base64.StdEncoding.EncodeToString(sum[:]):
		return refuse(http.StatusBadRequest, "InvalidDigest", "The Content-MD5 you specified was invalid.")
	case exists && b.versioning == "" && header.Get("x-oss-forbid-overwrite") == "true":
		return refuse(http.StatusConflict, "FileAlreadyExists", "The object you specified already exists and can not be overwritten.")
	}
	b.objects[key] = object{body, fmt.Sprintf(`"%X"`, sum), time.Now().UTC().Truncate(time.Second)}
	s.stats.Bytes += int64(len(body) - len(old.data))
	return &reply{status: http.StatusOK, header: b.objects[key].header()}
}

func (s *Server) get(b *bucket, key string) *reply {
	s.stats.Gets++
	o, ok := b.objects[key]
	if !ok {
		return refuse(http.StatusNotFound, "NoSuchKey", "The specified key does not exist.")
	}
	s.stats.Downloaded += int64(len(o.data))
	header := o.header()
	header.Set("Content-Length", strconv.Itoa(len(o.data)))
	header.Set("Last-Modified", o.modified.Format(http.TimeFormat))
	return &reply{http.StatusOK, header, o.data}
}

func (s *Server) delete(b *bucket, key string) *reply {
	s.stats.Deletes++
	s.stats.Bytes -= int64(len(b.objects[key].data))
	delete(b.objects, key)
	return &reply{status: http.StatusNoContent}
}

type listing struct {
	XMLName               xml.Name `xml:"ListBucketResult"`
	IsTruncated           bool
	NextContinuationToken string `xml:",omitempty"`
	Contents              []listed
}

type listed struct {
	Key, ETag    string
	Size         int
	LastModified time.Time
}

// tokenMark starts a continuation token, and survives only if it is escaped
// and unescaped exactly once each way.
const tokenMark = "+%/="

func (s *Server) list(b *bucket, query url.Values) *reply {
	s.stats.Lists++
	most, err := strconv.Atoi(cmp.Or(query.Get("max-keys"), "100"))
	token := query.Get("continuation-token")
	after, marked := strings.CutPrefix(token, tokenMark)
	switch {
	case err != nil || most < 1 || most > 1000:
		return invalid("Argument max-keys must be an integer between 1 and 1000.")
	case token != "" && !marked:
		return invalid("The continuation token provided is incorrect.")
	case query.Get("delimiter") != "":
		return refuse(http.StatusNotImplemented, "NotImplemented", "This mock does not group keys.")
	}
	var keys []string
	for key := range b.objects {
		if strings.HasPrefix(key, query.Get("prefix")) && key > cmp.Or(after, query.Get("start-after")) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	escape := func(s string) string { return s }
	if query.Get("encoding-type") == "url" {
		escape = url.QueryEscape
	}

	var page listing
	if short := most/3 + 1; len(keys) > short { // OSS may stop before max-keys
		keys = keys[:short]
		page.IsTruncated, page.NextContinuationToken = true, escape(tokenMark+keys[short-1])
	}
	for _, key := range keys {
		o := b.objects[key]
		page.Contents = append(page.Contents, listed{escape(key), o.etag, len(o.data), o.modified})
	}
	return inXML(http.StatusOK, page)
}
