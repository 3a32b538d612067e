package webhook

// codeup sends the secret itself. Its event header is X-Codeup-Event, which its
// manual prints without the "X-".
func codeup(eventHeader string) host {
	const token = "X-Codeup-Token"
	return host{
		eventHeader: eventHeader, push: "Push Hook", request: "Merge Request Hook", proof: token,
		authentic: func(d delivery, secret string) bool { return same(d.header.Get(token), secret) },
	}
}
