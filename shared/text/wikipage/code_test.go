package wikipage

import (
	"testing"

	"github.com/tome/tome/shared/client"
)

func TestApplying(t *testing.T) {
	code := Code{ByFolder: map[string]string{"app/pay": "app/pay", "app/pay/cards/visa": "app/pay", "app/payroll": "app/payroll"}}
	for scope, want := range map[string]bool{
		"app": true, "app/pay": true, "app/pay/cards": true, "app/pay/cards/visa/": true, "": false, "app/pa": false, "app/payroll": false,
	} {
		m := client.Memory{Type: client.Decision, Status: client.Active}
		m.Scope.Component = scope
		if got := len(code.Applying("app/pay", []client.Memory{m})) == 1; got != want {
			t.Errorf("a decision for %q: got %v", scope, got)
		}
	}
}
