//go:build e2e

// Package hosts tests `tome serve`, and the manual's workflow for pull requests, against the real Gitea.
package hosts

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/programs"
	"github.com/tome/tome/shared/client"
)

func TestGitea(t *testing.T) {
	if out, err := exec.Command("unshare", "--map-user=65534", "true").CombinedOutput(); err != nil {
		t.Skipf("cannot make a user namespace, in which Gitea is not root: %v: %s", err, out)
	}
	gitea := programs.Program{Name: "gitea", Conda: []string{"gitea=1.25.5", "curl=8.23.0", "jq=1.8.2"}} // the last two for the workflow
	programs.Isolated(t, []programs.Program{gitea}, func() {
		w := newWorld(t)
		aPushRefreshes(w)
		aSquashPromotes(w)
		aClosedRequestPromotesNothing(w)
		otherDeliveries(w)
		theWorkflowComments(w)
	})
}

func aPushRefreshes(w *world) {
	w.push("pay.go", "package shop\n\n// Charge bills a card.\nfunc Charge() {}\n")
	w.delivered("push refs/heads/main 202")
	w.declares("Charge")
}

func aSquashPromotes(w *world) {
	const decision = "We use Postgres for orders"
	w.git("switch", "-c", "team/订单")
	id := w.remember(decision)
	w.push("orders.go", "package shop\n\n// SaveOrder writes to Postgres.\nfunc SaveOrder() {}\n")
	w.delivered("push refs/heads/team/订单 202")
	request := w.openRequest("team/订单")
	w.push("list.go", "package shop\n\n// ListOrders reads from Postgres.\nfunc ListOrders() {}\n")
	w.delivered("push refs/heads/team/订单 202", "pull_request_sync synchronized 200")
	w.holds(decision)
	w.git("switch", "main")
	w.holds()

	w.api("POST", request+"/merge", object{"Do": "squash", "delete_branch_after_merge": true}, nil)
	// The deletion is queued only if the decision still waits when it comes.
	w.delivered("pull_request closed 202", "push refs/heads/main 202", "delete team/订单 20[02]")
	w.holds(decision) // before Ada pulls, so the server alone has seen the merge
	w.git("pull", "origin", "main")
	w.declares("ListOrders")
	changes := tome[client.Memory](w, "memory", "show", id).Changes
	if len(changes) != 1 || changes[0].Commit != w.git("rev-parse", "HEAD") || !strings.HasPrefix(changes[0].Reason, "team/订单 merged into main") {
		w.t.Errorf("got the changes %+v, want one promotion by the squash", changes)
	}
}

func aClosedRequestPromotesNothing(w *world) {
	w.git("switch", "-c", "carts")
	id := w.remember("We keep carts in Redis")
	w.push("cart.go", "package shop\n\n// SaveCart writes to Redis.\nfunc SaveCart() {}\n")
	w.delivered("push refs/heads/carts 202")
	w.api("PATCH", w.openRequest("carts"), object{"state": "closed"}, nil)
	w.delivered("pull_request closed 200")
	w.api("DELETE", shop+"/branches/carts", nil, nil)
	w.delivered("delete carts 202")
	w.vanished(id)

	// Nor does the merge of another branch that is given its name.
	w.git("switch", "main")
	w.git("branch", "-D", "carts")
	w.git("switch", "-c", "carts")
	w.push("basket.go", "package shop\n\n// Basket lives in a cookie.\ntype Basket struct{}\n")
	w.delivered("push refs/heads/carts 202")
	w.api("POST", w.openRequest("carts")+"/merge", object{"Do": "merge"}, nil)
	w.delivered("pull_request closed 202", "push refs/heads/main 202")
	w.git("switch", "main")
	w.git("pull", "origin", "main")
	w.declares("Basket")
	w.holds("We use Postgres for orders")
	w.vanished(id)
}

// otherDeliveries ends with the button that tests a webhook, sent as a form.
func otherDeliveries(w *world) {
	w.api("POST", shop+"/tags", object{"tag_name": "v1", "target": "main"}, nil)
	w.delivered("push refs/tags/v1 200")
	w.api("PATCH", shop+"/pulls/1", object{"title": "A new title for what has merged"}, nil)
	w.delivered("pull_request edited 200")
	w.api("PATCH", shop+"/hooks/1", object{"events": []string{"push"}, "config": object{"content_type": "form"}}, nil)
	w.api("POST", shop+"/hooks/1/tests", nil, nil)
	w.delivered("push refs/heads/main 202")
}

func (w *world) remember(decision string) (id string) {
	tome[client.Observed](w, "remember", decision, "--type", "decision")
	return tome[client.Memories](w, "memory", "list").Memories[0].ID
}

// openRequest opens a pull request, and returns its path in Gitea's API.
func (w *world) openRequest(branch string) string {
	w.t.Helper()
	var request struct{ Number int }
	w.api("POST", shop+"/pulls", object{"head": branch, "base": "main", "title": "A change"}, &request)
	w.delivered("pull_request opened 200")
	return fmt.Sprint(shop, "/pulls/", request.Number)
}

// holds checks the memories that Ada gets on her present branch.
func (w *world) holds(want ...string) {
	w.t.Helper()
	var got []string
	for _, m := range tome[client.Memories](w, "memory", "list").Memories {
		got = append(got, m.Text)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("got the memories %q, want %q", got, want)
	}
}

// declares checks that the server's memory is of Ada's commit, and has a symbol.
func (w *world) declares(symbol string) {
	w.t.Helper()
	if got, head := tome[client.Refs](w, "refs", symbol), w.git("rev-parse", "HEAD"); got.Commit != head || len(got.Definitions) != 1 {
		w.t.Errorf("got %+v, want %s at %s", got, symbol, head)
	}
}

// vanished checks that one decision waits, and that its branch is known to be gone.
func (w *world) vanished(id string) {
	w.t.Helper()
	unmerged := tome[client.Status](w, "status").Unmerged
	if len(unmerged) != 1 || !unmerged[0].Vanished || !slices.Equal(unmerged[0].Memories, []string{id}) {
		w.t.Errorf("got the unmerged branches %+v, want one that has vanished with %s", unmerged, id)
	}
}
