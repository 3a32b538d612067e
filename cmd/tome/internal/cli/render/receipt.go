package render

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/receipt"
)

// A Verdict is the result of a verification that succeeded.
type Verdict struct {
	Valid       bool          `json:"valid"`
	Chain       bool          `json:"chain"` // the receipts were checked as one
	HeadChecked bool          `json:"head_checked"`
	Receipts    []Attestation `json:"receipts"`
}

// An Attestation is what a receipt says, and the key that signed it.
type Attestation struct {
	Digest string `json:"digest"`
	KeyID  string `json:"keyid"`
	receipt.Predicate
}

// Verdict says who attested what.
func (p *Page) Verdict(v Verdict) {
	for _, a := range v.Receipts {
		p.paragraph("Receipt %s is valid: number %d of %s, signed %s.", a.ID, a.Link.Sequence, a.Link.Project, moment(a.SignedAt))
		p.line("  %s %s %s: %s%s.", a.Task.Attester, choice(a.Task.Verified, "attested", "reported"), a.Task.Name,
			ending(a.Task.Status, a.Task.Verified), p.on(a.Commit, a.Changes))
		var details []row
		if a.Check != nil {
			details = append(details, row{"Check", fmt.Sprintf("%s (exit status %d)", commandLine(a.Check.Command), a.Check.ExitStatus)})
		}
		if a.Run != nil {
			details = append(details, row{"Run", facts(a.Run.ID, count(len(a.Run.Steps), "step"), count(len(a.Run.Recoveries), "recovery"))})
			for _, step := range a.Run.Steps {
				for _, approval := range step.Approvals {
					details = append(details, row{decision(approval.Approved), fmt.Sprintf("step %d, %s, by %s", step.Number, step.Tool, approval.By)})
				}
				if c := step.Confirmation; c != nil {
					details = append(details, row{"Confirmed", fmt.Sprintf("that step %d, %s, did happen, by %s", step.Number, step.Tool, c.By)})
				}
			}
			for i, c := range a.Run.Criteria {
				details = append(details, row{fmt.Sprint("Criterion ", i+1), criterionState(client.CriterionState(c.State), c.CheckedBy)})
			}
		}
		if a.Pack != "" {
			details = append(details, row{"Pack", a.Pack})
		}
		p.table("  ", append(details, row{"Key", a.KeyID}, row{"Digest", a.Digest}))
	}
	if !v.Chain || len(v.Receipts) == 0 {
		return
	}
	first, last := v.Receipts[0], v.Receipts[len(v.Receipts)-1]
	p.paragraph("The chain is unbroken from number %d to %d%s.", first.Link.Sequence, last.Link.Sequence,
		when(v.HeadChecked, ", and ends at the head that you gave"))
	if !v.HeadChecked {
		p.line("Newer receipts may have been left out: --head DIGEST checks the end against one that you know.")
	}
}

// Receipts lists a chain, without verifying it.
func (p *Page) Receipts(chain client.Receipts) {
	const none = "There are no receipts yet. Each task gets one: try 'tome task run NAME -- COMMAND'."
	p.listing(none, row{"NO", "ID", "TASK", "OUTCOME", "ATTESTER", "SIGNED"}, each(chain.Receipts, func(r client.ChainedReceipt) row {
		var statement receipt.Statement
		payload, err := base64.StdEncoding.DecodeString(r.Envelope.Payload)
		if err != nil || json.Unmarshal(payload, &statement) != nil {
			return row{fmt.Sprint(r.Sequence), r.ID, "(unreadable)"}
		}
		task := statement.Predicate.Task
		return row{fmt.Sprint(r.Sequence), r.ID, task.Name, ending(task.Status, task.Verified), task.Attester, moment(statement.Predicate.SignedAt)}
	}))
	p.prose(when(len(chain.Receipts) > 0, "To check them: tome receipt list --json | tome receipt verify - --key KEY.pem"))
}

// Keys writes public keys as one PEM file.
func (p *Page) Keys(list client.PublicKeys) {
	for _, key := range list.Keys {
		for line := range strings.Lines(key.PEM) {
			p.line("%s", line)
		}
	}
}
