package webhook

// github signs the body as it is sent, be it JSON or a form.
func github() host {
	const signature = "X-Hub-Signature-256"
	return host{
		eventHeader: "X-GitHub-Event", push: "push", request: "pull_request", proof: signature,
		authentic: func(d delivery, secret string) bool {
			return same(d.header.Get(signature), "sha256="+hexMAC(secret, d.body))
		},
	}
}
