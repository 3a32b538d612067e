package webhook

import (
	"encoding/base64"
	"net/url"
	"strconv"
	"time"
)

// gitee sends the secret itself, or signs the time with it. Neither covers the
// body, which repeats the proof and so must never be logged or stored.
func gitee() host {
	return host{
		eventHeader: "X-Gitee-Event", push: "Push Hook", request: "Merge Request Hook", formField: "hook",
		proof: "X-Gitee-Token (the password, or a signature less than an hour old)",
		authentic: func(d delivery, secret string) bool {
			token := d.header.Get("X-Gitee-Token")
			return same(token, secret) || giteeSigned(d, token, secret)
		},
	}
}

func giteeSigned(d delivery, token, secret string) bool {
	timestamp := d.header.Get("X-Gitee-Timestamp")
	millis, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || !d.recent(time.UnixMilli(millis)) {
		return false
	}
	// It may come URL-encoded or plain, and a plain one keeps its "+".
	token, err = url.PathUnescape(token)
	return err == nil && same(token, base64.StdEncoding.EncodeToString(mac([]byte(secret), []byte(timestamp+"\n"+secret))))
}
