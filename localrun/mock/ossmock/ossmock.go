// Package ossmock is a mock of Alibaba Cloud OSS, addressed in path style. It
// starts as an empty account: a bucket must be created before it is used.
//
// It takes V4 signatures only, cuts list pages short, and ignores
// x-oss-forbid-overwrite in a bucket that has had versioning, as OSS does.
package ossmock

import (
	"bytes"
	"encoding/xml"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/tome/tome/localrun/mock/chaos"
)

// Config sets a server up.
type Config struct {
	Region string
	// Secret returns the secret of an access key, which comes with a token if
	// it is temporary.
	Secret func(id, token string) (secret string, ok bool)
	Chaos  *chaos.Plan // optional
}

// Stats counts the signed requests for objects in a bucket that exists, whatever
// came of them.
type Stats struct {
	Puts, Gets, Lists, Deletes int
	Uploaded, Downloaded       int64 // bytes of objects
	Bytes                      int64 // held now
}

// A Server is one account in one region. It is safe for concurrent use.
type Server struct {
	http.Handler
	config Config

	mu      sync.Mutex
	buckets map[string]*bucket
	stats   Stats
}

// New returns a server with no buckets.
func New(c Config) *Server {
	s := &Server{config: c, buckets: map[string]*bucket{}}
	s.Handler = c.Chaos.Wrap(http.HandlerFunc(s.serve), refuse(http.StatusServiceUnavailable, "TotalQpsLimitExceeded", "Max total qps limit exceeded."))
	return s
}

// Stats returns the totals so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

// Contains reports whether any object has text in its key or in its bytes as
// they are stored, compressed or not.
func (s *Server) Contains(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.buckets {
		for key, o := range b.objects {
			if strings.Contains(key, text) || bytes.Contains(o.data, []byte(text)) {
				return true
			}
		}
	}
	return false
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	name, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	answer := s.authenticate(r, name, key)
	if answer == nil {
		answer = s.route(r, name, key, body)
	}
	answer.ServeHTTP(w, r)
}

func (s *Server) route(r *http.Request, name, key string, body []byte) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, query := s.buckets[name], r.URL.Query()
	switch onObject := key != "" && len(query) == 0; {
	case key == "" && len(query) == 0 && r.Method == http.MethodPut:
		return s.create(name, r.Header.Get("x-oss-acl"))
	case b == nil:
		return refuse(http.StatusNotFound, "NoSuchBucket", "The specified bucket does not exist.")
	case onObject && r.Method == http.MethodPut:
		return s.put(b, key, r.Header, body)
	case onObject && r.Method == http.MethodGet:
		return s.get(b, key)
	case onObject && r.Method == http.MethodDelete:
		return s.delete(b, key)
	case key == "" && r.Method == http.MethodGet && query.Get("list-type") == "2":
		return s.list(b, query)
	case key == "" && r.Method == http.MethodGet && query.Has("bucketInfo"):
		return b.info()
	case key == "" && r.Method == http.MethodPut && query.Has("versioning"):
		return b.setVersioning(body)
	}
	return refuse(http.StatusNotImplemented, "NotImplemented", "This mock does not have that operation.")
}

// A reply is made under the server's lock, and sent after it is released.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r *reply) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	maps.Copy(w.Header(), r.header)
	w.Header().Set("x-oss-request-id", "MOCK")
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // it fails only if the client has gone
}

func inXML(status int, document any) *reply {
	body, err := xml.Marshal(document)
	if err != nil {
		panic(err) // the documents are this package's own types
	}
	return &reply{status, http.Header{"Content-Type": {"application/xml"}}, append([]byte(xml.Header), body...)}
}

func refuse(status int, code, message string) *reply {
	return inXML(status, struct {
		XMLName       xml.Name `xml:"Error"`
		Code, Message string
		RequestID     string `xml:"RequestId"`
		HostID        string `xml:"HostId"`
	}{Code: code, Message: message, RequestID: "MOCK", HostID: "mock"})
}

func invalid(message string) *reply { return refuse(http.StatusBadRequest, "InvalidArgument", message) }
