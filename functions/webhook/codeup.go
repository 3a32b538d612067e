package webhook

// codeup sends the secret itself. Its event header has no "X-".
func codeup() host {
	const token = "X-Codeup-Token"
	return host{
		eventHeader: "Codeup-Event", push: "Push Hook", request: "Merge Request Hook", proof: token,
		authentic: func(d delivery, secret string) bool { return same(d.header.Get(token), secret) },
	}
}
