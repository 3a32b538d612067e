package webhook

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"
)

// gitlab sends the secret itself, or signs the delivery's id, time and body, or
// does both. Either is enough.
func gitlab() host {
	return host{
		eventHeader: "X-Gitlab-Event", push: "Push Hook",
		proof: "X-Gitlab-Token (or a webhook-signature less than an hour old)",
		authentic: func(d delivery, secret string) bool {
			return same(d.header.Get("X-Gitlab-Token"), secret) || gitlabSigned(d, secret)
		},
	}
}

func gitlabSigned(d delivery, secret string) bool {
	timestamp := d.header.Get("Webhook-Timestamp")
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || !d.recent(time.Unix(seconds, 0)) {
		return false
	}
	sum := mac(signingKey(secret), []byte(d.header.Get("Webhook-Id")+"."+timestamp+"."), d.body)
	want := "v1," + base64.StdEncoding.EncodeToString(sum)
	return slices.ContainsFunc(strings.Fields(d.header.Get("Webhook-Signature")), func(got string) bool { return same(got, want) })
}

// signingKey returns the 32 bytes that GitLab signs with: those that a secret
// encodes if it is a signing token itself, and otherwise its SHA-256.
func signingKey(secret string) []byte {
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		if key, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(key) == sha256.Size {
			return key
		}
	}
	key := sha256.Sum256([]byte(secret))
	return key[:]
}
