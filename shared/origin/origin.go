// Package origin names a project after where its repository lives, so that
// every clone of it, over SSH or HTTPS, finds the same memory.
package origin

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"unicode"
)

// A Remote is a repository on some host.
type Remote struct {
	// Name is the host and the path in lower case, as in "github.com/acme/shop".
	Name string
	// URL is where it is fetched: as given for HTTP, and over HTTPS for an SSH
	// or git address. It never holds credentials.
	URL string
	// HadPassword says that the address held a password or a token.
	HadPassword bool
}

// ParseRemote reads an address in any of git's forms. It reports false for a
// local path, and for what is no address.
func ParseRemote(address string) (Remote, bool) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		// "user@host:path". As git has it, a slash before the colon makes it a
		// path; so does a drive letter.
		host, rest, ok := strings.Cut(address, ":")
		if !ok || len(host) < 2 || strings.Contains(host, "/") {
			return Remote{}, false
		}
		address = "ssh://" + host + "/" + rest
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" {
		return Remote{}, false
	}
	host := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(u.Hostname()), "ssh."), "www.")
	repo := strings.TrimSuffix(path.Clean("/"+u.Path), "/")
	remote := Remote{Name: host + strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(repo), ".git"), "/")}
	fetch := url.URL{Scheme: "https", Host: host, Path: repo}
	if u.Scheme == "http" || u.Scheme == "https" {
		fetch.Scheme, fetch.Host = u.Scheme, u.Host
		_, remote.HadPassword = u.User.Password()
	}
	remote.URL = fetch.String()
	return remote, true
}

// LocalName names the project of a repository or folder by its absolute path:
// the last element, which people recognise, and a digest of the whole.
func LocalName(dir string) string {
	dir = strings.TrimSuffix(filepath.Clean(dir), string(filepath.Separator)+".git")
	base := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r) {
			return r
		}
		return '-'
	}, strings.TrimSuffix(filepath.Base(dir), ".git"))
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%.50s-%x", base, sum[:4])
}
