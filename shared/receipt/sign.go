package receipt

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/tome/tome/shared/client"
)

// Sign returns the receipt of a predicate, and the digest by which the next one
// names it. The subjects are the task and, where the predicate has them, the
// commit, the pack and the check's output.
func Sign(p Predicate, key ed25519.PrivateKey) (envelope client.Envelope, payloadDigest string, err error) {
	p.Task.Files, p.Lessons = orEmpty(p.Task.Files), orEmpty(p.Lessons)
	if p.Run != nil {
		run := *p.Run
		run.Steps, run.Recoveries = orEmpty(run.Steps), orEmpty(run.Recoveries)
		p.Run = &run
	}
	task, err := json.Marshal(p.Task)
	if err != nil {
		return envelope, "", err
	}
	subjects := []Subject{{Name: "task", Digest: Digest{SHA256: digest(task)}}}
	if isCommit, _ := regexp.MatchString(`^([0-9a-f]{40}|[0-9a-f]{64})$`, p.Commit); isCommit {
		subjects = append(subjects, Subject{Name: "commit", Digest: Digest{GitCommit: p.Commit}})
	}
	if p.Pack != "" {
		subjects = append(subjects, Subject{Name: "pack", Digest: Digest{SHA256: p.Pack}})
	}
	if p.Check != nil && p.Check.Output != "" {
		subjects = append(subjects, Subject{Name: "output", Digest: Digest{SHA256: p.Check.Output}})
	}
	payload, err := json.Marshal(Statement{Type: StatementType, Subject: subjects, PredicateType: PredicateType, Predicate: p})
	if err != nil {
		return envelope, "", err
	}
	return seal(payload, key), digest(payload), nil
}

func seal(payload []byte, key ed25519.PrivateKey) client.Envelope {
	return client.Envelope{
		PayloadType: PayloadType,
		Payload:     base64.StdEncoding.EncodeToString(payload),
		Signatures: []client.Signature{{
			KeyID: PublicKey(key.Public().(ed25519.PublicKey)).KeyID,
			Sig:   base64.StdEncoding.EncodeToString(ed25519.Sign(key, message(payload))),
		}},
	}
}

// message is what is signed: DSSE's pre-authentication encoding.
func message(payload []byte) []byte {
	return fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(PayloadType), PayloadType, len(payload), payload)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// orEmpty makes a list that JSON shows as [], not null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
