package rollout

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// patterns are a statement's actions or resources, of which there may be one.
type patterns []string

func (p *patterns) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]string)(p))
}

func (p patterns) match(name string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(name)
	})
}

type statement struct {
	Effect           string
	Action, Resource patterns
}

// The needs are what the drivers and the components fc3 and fc3-domain call, under
// the names and on the resources that each service's API reference gives.
func TestPoliciesInTheManualAllowWhatIsCalled(t *testing.T) {
	const table, bucket = "acs:ots:REGION:ACCOUNT:instance/INSTANCE/table/tome", "acs:oss:REGION:ACCOUNT:BUCKET"
	needs := []map[string]string{{ // the functions' role
		table:         "ots:GetRow ots:PutRow ots:DeleteRow ots:GetRange ots:BatchGetRow ots:BatchWriteRow",
		bucket:        "oss:ListObjects",
		bucket + "/a": "oss:GetObject oss:PutObject oss:DeleteObject",
		"*":           "fc:InvokeFunction",
	}, { // the deployer
		table:                        "ots:CreateTable ots:DescribeTable",
		bucket:                       "oss:PutBucket oss:GetBucketInfo",
		"acs:ram::ACCOUNT:role/tome": "ram:PassRole",
		"*": `fc:GetFunction fc:CreateFunction fc:UpdateFunction fc:GetTrigger fc:ListTriggers fc:CreateTrigger fc:UpdateTrigger
			fc:GetFunctionAsyncInvokeConfig fc:PutFunctionAsyncInvokeConfig fc:GetCustomDomain fc:CreateCustomDomain fc:UpdateCustomDomain`,
	}}
	blocks := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(read(root, "docs/deployment.md"), -1)
	if len(blocks) != len(needs) {
		t.Fatalf("got %d policies, want %d", len(blocks), len(needs))
	}
	for i, block := range blocks {
		var policy struct{ Statement []statement }
		if err := json.Unmarshal([]byte(block[1]), &policy); err != nil {
			t.Fatal(err)
		}
		for resource, actions := range needs[i] {
			for action := range strings.FieldsSeq(actions) {
				if !slices.ContainsFunc(policy.Statement, func(s statement) bool {
					return s.Effect == "Allow" && s.Action.match(action) && s.Resource.match(resource)
				}) {
					t.Errorf("policy %d does not allow %s on %s", i+1, action, resource)
				}
			}
		}
	}
}
