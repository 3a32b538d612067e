package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tome/tome/shared/client"
)

// maxRefBytes is well over GitHub's own limit, and keeps a job's row small.
const maxRefBytes = 1024

// pushedBranch authenticates a delivery from GitHub and returns the branch that
// it is about, or "" for a ping, a tag or any other event.
func pushedBranch(header http.Header, body []byte, secret string) (string, error) {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	if !hmac.Equal([]byte(header.Get("X-Hub-Signature-256")), []byte("sha256="+hex.EncodeToString(mac.Sum(nil)))) {
		return "", client.Errorf(client.CodeUnauthorized, "X-Hub-Signature-256 is missing or does not match the project's webhook secret")
	}
	if header.Get("X-GitHub-Event") != "push" {
		return "", nil
	}
	var push struct {
		Ref string `json:"ref"`
	}
	if err := json.Unmarshal(body, &push); err != nil || push.Ref == "" {
		return "", client.Errorf(client.CodeInvalid, "the body is not a push event: it must be JSON with a ref")
	}
	if len(push.Ref) > maxRefBytes {
		return "", client.Errorf(client.CodeInvalid, "a ref may have up to %d bytes", maxRefBytes)
	}
	if branch, ok := strings.CutPrefix(push.Ref, "refs/heads/"); ok {
		return branch, nil
	}
	return "", nil
}
