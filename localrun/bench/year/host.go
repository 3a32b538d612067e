package year

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A host is a git host in memory, with one repository of linear branches. The real git
// starts several processes for each request, which would be most of a year's time.
type host struct {
	mu      sync.Mutex
	tips    map[string]*commit
	commits map[string]*commit
	objects map[string][]byte // by hash, as a pack holds them
	zip     *zlib.Writer
}

type commit struct {
	hash   string
	parent *commit
	files  map[string]string // the hash of each "folder/name"
	trees  []string
}

// The kinds of object, by their numbers in a pack.
const (
	commitObject = iota + 1
	treeObject
	blobObject
)

func newHost() *host {
	return &host{tips: map[string]*commit{}, commits: map[string]*commit{}, objects: map[string][]byte{}, zip: zlib.NewWriter(nil)}
}

func (h *host) add(kind byte, data []byte) (hash string) {
	name := [...]string{commitObject: "commit", treeObject: "tree", blobObject: "blob"}[kind]
	hash = fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", name, len(data), data)))
	if h.objects[hash] == nil {
		packed := bytes.NewBuffer(binary.AppendUvarint([]byte{0x80 | kind<<4 | byte(len(data)&15)}, uint64(len(data)>>4)))
		h.zip.Reset(packed)
		_, _ = h.zip.Write(data) // it writes to memory
		_ = h.zip.Close()
		h.objects[hash] = packed.Bytes()
	}
	return hash
}

// commit adds some files' new texts to a branch, which starts from the default one if it is new.
func (h *host) commit(branch, subject string, at time.Time, texts map[string]string) (hash string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c, parentLine := &commit{parent: h.tips[branch], files: map[string]string{}}, ""
	if c.parent == nil {
		c.parent = h.tips[mainBranch]
	}
	if c.parent != nil {
		c.files, parentLine = maps.Clone(c.parent.files), "parent "+c.parent.hash+"\n"
	}
	for path, text := range texts {
		c.files[path] = h.add(blobObject, []byte(text))
	}
	entry := func(mode, name, hash string) []byte {
		raw, _ := hex.DecodeString(hash)
		return fmt.Appendf(nil, "%s %s\x00%s", mode, name, raw)
	}
	folders := map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		folder, name, _ := strings.Cut(path, "/")
		folders[folder] = append(folders[folder], entry("100644", name, c.files[path])...)
	}
	var root []byte
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		c.trees = append(c.trees, h.add(treeObject, folders[folder]))
		root = append(root, entry("40000", folder, c.trees[len(c.trees)-1])...)
	}
	top, who := h.add(treeObject, root), fmt.Sprintf("Dev <dev@example.org> %d +0000", at.Unix())
	c.trees = append(c.trees, top)
	c.hash = h.add(commitObject, fmt.Appendf(nil, "tree %s\n%sauthor %s\ncommitter %[3]s\n\n%s\n", top, parentLine, who, subject))
	h.tips[branch], h.commits[c.hash] = c, c
	return c.hash
}

func (h *host) remove(branch string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.tips, branch)
}

func line(w io.Writer, text string) { fmt.Fprintf(w, "%04x%s\n", len(text)+5, text) }

const flush = "0000"

// ServeHTTP speaks as much of git's protocol as a shallow fetch needs.
func (h *host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body) // a short one gets a short pack
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.Method == http.MethodPost {
		h.upload(w, string(request))
		return
	}
	w.Header().Set("Content-Type", "application/x-git-upload-pack-advertisement")
	line(w, "# service=git-upload-pack")
	fmt.Fprint(w, flush)
	line(w, h.tips[mainBranch].hash+" HEAD\x00shallow filter symref=HEAD:refs/heads/"+mainBranch)
	for _, branch := range slices.Sorted(maps.Keys(h.tips)) {
		line(w, h.tips[branch].hash+" refs/heads/"+branch)
	}
	fmt.Fprint(w, flush)
}

var (
	wantLine   = regexp.MustCompile(`want ([0-9a-f]{40})`)
	deepenLine = regexp.MustCompile(`deepen (\d+)`)
)

func (h *host) upload(w io.Writer, request string) {
	depth, withBlobs := len(h.commits), !strings.Contains(request, "filter blob:none")
	if m := deepenLine.FindStringSubmatch(request); m != nil {
		depth, _ = strconv.Atoi(m[1])
	}
	var body []byte
	sent := map[string]bool{}
	send := func(hash string) {
		if !sent[hash] {
			body, sent[hash] = append(body, h.objects[hash]...), true
		}
	}
	var ends []*commit
	for _, want := range wantLine.FindAllStringSubmatch(request, -1) {
		for c, left := h.commits[want[1]], depth; c != nil && left > 0; c, left = c.parent, left-1 {
			if left == 1 && c.parent != nil {
				ends = append(ends, c)
			}
			if sent[c.hash] {
				continue
			}
			send(c.hash)
			for _, hash := range c.trees {
				send(hash)
			}
			for _, hash := range c.files {
				if withBlobs {
					send(hash)
				}
			}
		}
	}
	for _, c := range ends {
		if !sent[c.parent.hash] {
			line(w, "shallow "+c.hash)
		}
	}
	fmt.Fprint(w, flush)
	line(w, "NAK")
	pack := append(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(sent))), body...)
	sum := sha1.Sum(pack)
	_, _ = w.Write(append(pack, sum[:]...)) // the client may have left
}
