package webhook

// gitea signs the JSON, also when it sends that inside a form. Forgejo does the
// same under its own brand.
func gitea(brand string) host {
	signature := "X-" + brand + "-Signature"
	return host{
		eventHeader: "X-" + brand + "-Event", push: "push", deletion: "delete", request: "pull_request", proof: signature,
		authentic: func(d delivery, secret string) bool {
			return same(d.header.Get(signature), hexMAC(secret, d.payload()))
		},
	}
}
