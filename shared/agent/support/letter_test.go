package support

import (
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

func TestALeadInIsFollowedByItsSubsectionsInOrder(t *testing.T) {
	w := newWorld(t, "How do I cancel my subscription?")
	w.publish(helpPages + "# Cancel your subscription\n\nHow to cancel your subscription depends on where you bought it.\n\n" +
		"## Web\n\nOpen Billing.\n\n## iPhone\n\nOpen the App Store.\n\n## Reseller\n\n" + strings.Repeat("Ask them first. ", 260) + "\n\n" +
		"## Android\n\nOpen Play.\n\n## Phone\n\nRing us.\n\n## Post\n\nSend the subscription card.\n")
	contains(t, w.investigate().Draft, "bought it.\n\nWeb\n\nOpen Billing.\n\niPhone\n\nOpen the App Store.\n\nAndroid\n\nOpen Play.\n\n"+
		"Phone\n\nRing us.\n\nPost\n\nSend the subscription card.\n\nThat page also has these parts: Reseller\n")
}

func TestAnArticlesOwnQuestionIsKept(t *testing.T) {
	const advice = "Does the speaker blink red? Then charge the speaker."
	w := newWorld(t, "My speaker blinks red")
	w.publish(helpPages + "# Speaker blinks red\n\n" + advice)
	contains(t, w.investigate().Draft, advice)
	w.publish("# Speaker blinks red\n\nPlease tell us your speaker model. Charge a speaker that blinks red.")
	contains(t, w.ask("", "My speaker, model S2, blinks red").Draft, ":\n\nCharge a speaker")
	w.publish("# 加油包充值可以开发票吗？\n\n可以，加油包充值后在账单页开发票。\n")
	contains(t, w.ask("", "加油包充值可以开发票吗").Draft, "在账单页开发票")
}

func TestStepsAreNotSentWithOneMissing(t *testing.T) {
	w := newWorld(t, "How do I pair the hub?")
	w.publish(helpPages + "# Pair the hub\n\n1. Switch the hub on.\n2. Run `pair --password hunter2X9q`.\n3. Wait for the hub to pair.\n")
	contains(t, w.investigate().Diagnosis, "redacted")
	w.want(client.RunEscalated)
}

func TestARefundThatIsNotWantedIsNotProposed(t *testing.T) {
	w := newWorld(t, "")
	for wish, want := range map[string]bool{
		"Please do NOT refund it, send another.": false,
		"I don’t want a refund, just a new one.": false,
		"Send another instead of a refund.":      false,
		"不要退款，请换货":                               false,
		"It does not work and I want a refund.":  true,
	} {
		if p := w.ask("", "My order B-77 for 12.50 EUR arrived damaged. "+wish); (p.Refund != nil) != want {
			t.Errorf("%q: got the refund %v, want %v", wish, p.Refund, want)
		}
	}
}

func TestAShortArticleIsQuotedWholeAndAHandbookIsNot(t *testing.T) {
	w := newWorld(t, "How do I stop a recurring invoice?")
	others := helpPages + strings.Repeat("# Parcels\n\nBy rail.\n\n# Letters\n\nBy air.\n\n", 5)
	w.publish(others + "# Recurring invoices\n\nThey are under Billing.\n\n" +
		"## Stop one\n\nTo stop a recurring invoice, choose Stop.\n\n## Afterwards\n\nNothing more is due.\n")
	contains(t, w.investigate().Draft, "under “Recurring invoices”:\n\nThey are under Billing.\n\n"+
		"Stop one\n\nTo stop a recurring invoice, choose Stop.\n\nAfterwards\n\nNothing more is due.\n\nIf")
	w.publish(others + "# Invoices\n\n## Step 1: Sign in\n\nOpen Billing.\n\n## Step 2: Stop it\n\nTo stop a recurring invoice, choose Stop.\n")
	contains(t, w.another().Draft, "Step 1: Sign in”:\n\nOpen Billing.\n\nStep 2: Stop it")
	w.publish("# Handbook\n\n" + strings.ReplaceAll(helpPages, "# ", "## "))
	contains(t, w.ask("", "I forgot my password. How do I reset it?").Draft, ":\n\nIf you forgot your password, use the reset link on the sign-in page.\n\nIf")
}

func TestADraftLeavesOutTheOppositeOfTheQuestion(t *testing.T) {
	w := newWorld(t, "")
	w.publish(helpPages + twoFactor + strings.Repeat("# Parcels\n\nBy rail.\n\n# Letters\n\nBy air.\n\n", 5))
	for ticket, want := range map[string]string{"How do I enable two-factor login?": "Scan", "How do I turn off two-factor login?": "Under Security"} {
		if draft := w.ask("", ticket).Draft; !strings.Contains(draft, want) || strings.Contains(draft, "Scan") && strings.Contains(draft, "Under Security") {
			t.Errorf("%q: got %q, want only the section with %q", ticket, draft, want)
		}
	}
}

func TestTheStepsOfALongArticleAreQuotedAllOrNone(t *testing.T) {
	w := newWorld(t, "How do I update the tracking snippet?")
	others := helpPages + strings.Repeat("# Parcels\n\nBy rail.\n\n# Letters\n\nBy air.\n\n", 5)
	const rest = "\n\n## 2. Update the snippet\n\nUpdate the tracking snippet.\n\n## 3. Wait\n\nIt takes a day.\n"
	w.publish(others + "# Moving\n\n## 1. Prepare\n\n" + strings.Repeat("Make a copy. ", 310) + rest)
	draft := w.investigate().Draft
	contains(t, draft, "1. Prepare”:\n\nMake a copy.")
	contains(t, draft, "2. Update the snippet\n\nUpdate the tracking snippet.\n\n3. Wait")
	w.publish(others + "# Moving\n\n## 1. Prepare\n\n- Run `pair --password hunter2X9q`." + rest)
	contains(t, w.another().Diagnosis, "redacted")
}

func TestTheTicketsWordsChooseTheLanguage(t *testing.T) {
	w := newWorld(t, timeout)
	w.ticket.Requester.Language = "zh"
	if p := w.investigate(); !strings.HasPrefix(p.Draft, "Hello Ada") || strings.Contains(p.Diagnosis, "language") {
		t.Errorf("got %q: %s", p.Draft, p.Diagnosis)
	}
}

func TestASearchShowsNoMDX(t *testing.T) {
	w := newWorld(t, "")
	const text = "Embed it in an iframe, as {{ url }}.\n\n```js\nimport a from 'a';\n<Frame src={a} />\n```"
	w.publish("import Box from '@site/Box';\n\n<Box\n  link=\"https://a.example\"\n/>\n\n" + text)
	found := testkit.Must(w.app.Searcher.Search(t.Context(), w.at, client.SearchRequest{Query: "embed iframe", Layer: client.LayerDocument}))
	if len(found.Results) != 1 || found.Results[0].Text != text {
		t.Errorf("got %+v, want %q", found.Results, text)
	}
}
