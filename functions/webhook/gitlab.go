package webhook

import (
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
		eventHeader: "X-Gitlab-Event", push: "Push Hook", request: "Merge Request Hook",
		proof: "X-Gitlab-Token (or a webhook-signature less than an hour old)",
		authentic: func(d delivery, secret string) bool {
			return same(d.header.Get("X-Gitlab-Token"), secret) || gitlabSigned(d, secret)
		},
	}
}

// gitlabSigned is keyed with the bytes that the secret encodes, not with its text.
func gitlabSigned(d delivery, secret string) bool {
	timestamp := d.header.Get("Webhook-Timestamp")
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || !d.recent(time.Unix(seconds, 0)) {
		return false
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil {
		return false
	}
	sum := mac(key, []byte(d.header.Get("Webhook-Id")+"."+timestamp+"."), d.body)
	want := "v1," + base64.StdEncoding.EncodeToString(sum)
	return slices.ContainsFunc(strings.Fields(d.header.Get("Webhook-Signature")), func(got string) bool { return same(got, want) })
}
