package support

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/access"
)

func TestPastedMail(t *testing.T) {
	const (
		from  = "From: Ada <ada@example.com>\n"
		head  = from + "Subject: Export\n"
		mime  = "MIME-Version: 1.0\n" + head
		plain = "It fails."
	)
	for name, tc := range map[string]struct{ given, name, subject, text string }{
		"Date first":          {given: "Date: Mon, 3 Aug 2026 09:00:00 +0000\n" + head + "\nIt fails."},
		"To first":            {given: "To: help@example.com\r\nsubject: Export\r\nFROM: Ada <ada@example.com>\r\n\r\nIt fails.\r\n"},
		"as delivered":        {given: "Return-Path: <bounce@example.net>\nReceived: from a\n\tby b\nPrecedence: bulk\n" + head + "List-Id: x\n\nIt fails."},
		"from a mailbox":      {given: "From ada@example.com Mon Aug  3 09:00:00 2026\n" + head + "\nIt fails."},
		"forwarded":           {given: "---------- Forwarded message ---------\n" + from + "Date: Monday\nSubject: Export\nTo: <help@example.com>\n\nIt fails."},
		"no blank line":       {given: "Sent: Monday\n" + head + "It fails."},
		"many blank lines":    {given: from + "\nSubject: Export\n\n\nIt fails."},
		"only Return-Path":    {given: "Return-Path: <ada@example.com>\nSubject: Export\n\nIt fails.", name: "-"},
		"a comma in a name":   {given: "From: Lovelace, Ada <ada@example.com>\nSubject: Export\n\nIt fails.", name: "Lovelace, Ada"},
		"mailto":              {given: "From: Ada [mailto:ada@example.com]\nSubject: Export\n\nIt fails."},
		"Chinese labels":      {given: "发送时间：2026年8月3日\n发件人： Ada <ada@example.com>\n主题：Export\n\nIt fails."},
		"a form's fields":     {given: "Order: A-7\n" + head + "Order-No: 5\n\nError: timeout\nIt fails.", text: "Order: A-7\nOrder-No: 5\nError: timeout\nIt fails."},
		"a body like a field": {given: head + "\nTo: whom it may concern\nIt fails.", text: "To: whom it may concern\nIt fails."},
		"encoded words":       {given: "From: =?gb2312?B?w7c=?= <ada@example.com>\nSubject: =?utf-8?Q?Caf=C3=A9?=\n =?utf-8?Q?_export?=\n\nIt fails.", name: "梅", subject: "Café export"},
		"quoted-printable":    {given: mime + "Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: Quoted-Printable\n\nCaf=E9 fa=\nils.", text: "Café fails."},
		"HTML":                {given: mime + "Content-Type: text/html\n\n<style>p{}</style><p>It <b>fails</b>.</p>"},
		"parts": {given: mime + "Content-Type: multipart/mixed; boundary=a\n\n--a\nContent-Type: multipart/alternative; boundary=b\n\n" +
			"--b\nContent-Type: text/plain\nContent-Transfer-Encoding: base64\n\nSXQgZmFp\nbHMu\n--b\nContent-Type: text/html\n\n<p>Twice\n--b--\n" +
			"--a\nContent-Type: image/png\nContent-Disposition: attachment; filename=a.png\n\nAAAA\n--a--\n"},
		"trailing spaces": {given: "Subject: Export \nMIME-Version: 1.0 \n" + from + "Content-Transfer-Encoding: base64 \n \nSXQgZmFp \nbHMu \n"},
		"ISO-2022-JP":     {given: mime + "Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$B$O$$\x1b(B, it fails.", text: "はい, it fails."},
		"a mailing list":  {given: head + "To: Help <help@example.com>\nReply-To: help@example.com\n\nIt fails."},
		"an answer":       {given: head + "Data: all of it\nA: It fails.", text: "Data: all of it\nA: It fails."},
		"no-break spaces": {given: "From:\u00a0Ada\u00a0<ada@example.com>\nSubject:\u00a0Export\n\u00a0\nIt fails."},
		"quoted":          {given: "> Begin forwarded message:\n>\n> " + from + "> Subject: Export\n> \n> It fails."},
		"bold":            {given: "*From:* Ada <ada@example.com>\n**Subject:** Export\n\nIt fails."},
		"German labels":   {given: "Von: Ada <ada@example.com>\nGesendet: Montag\nAn: Hilfe\nBetreff: Export\n\nIt fails."},
		"French labels":   {given: "De\u00a0: Ada <ada@example.com>\nÀ : Aide\nObjet : Export\n\nIt fails."},
		"a contact form":  {given: "From: Shop <noreply@example.com>\nReply-To: Ada <ada@example.com>\nSubject: Export\n\nIt fails."},
		"a bare Reply-To": {given: head + "Reply-To: ADA@example.com\n\nIt fails."},
		"decoded already": {given: mime + "Content-Type: multipart/alternative; boundary=a\n\nIt fails."},
	} {
		or := func(given, usual string) string {
			if given == "" {
				return usual
			}
			return strings.TrimPrefix(given, "-")
		}
		got, err := parseTicket(t.Context(), tc.given)
		if err != nil || got.Requester.Email != "ada@example.com" || got.Requester.Name != or(tc.name, "Ada") ||
			got.Subject != or(tc.subject, "Export") || got.Messages[0].Text != or(tc.text, plain) {
			t.Errorf("%s: got %+v and %v", name, got, err)
		}
	}
}

func TestTextThatIsNoMailStaysWhole(t *testing.T) {
	for _, given := range []string{"Error: timeout\n\nIt fails.", "Date: Monday\nIt fails.", "To: all\n\nIt fails.", "From now on it fails.\nWhy?", "https://example.com/a fails", "问题：无法导出\n谢谢"} {
		if got := testkit.Must(parseTicket(t.Context(), given)).Messages[0].Text; got != given {
			t.Errorf("got %q, want %q", got, given)
		}
	}
}

func TestErasureFindsPastedMail(t *testing.T) {
	w := newWorld(t, timeout)
	req := client.InvestigateRequest{TicketText: "Date: Monday\nFrom: Ada <ada@example.com>\n\n" + timeout}
	started := testkit.Must(w.agent.Launch(t.Context(), w.at, access.Owner("ann"), req))
	everyone := w.app.People
	testkit.Must(w.app.Eraser.Person(t.Context(), w.at, testkit.Must(everyone.Match(t.Context(), w.at, "ada@example.com", "")).UserID))
	if _, err := w.agent.Runner().For(w.at, access.Owner("ann")).ShowRun(t.Context(), client.RunRequest{RunID: started.ID}); client.CodeOf(err) != client.CodeNotFound {
		t.Errorf("got %v, want the run gone", err)
	}
}

func TestQuotedHistoryIsNotTheCustomersWords(t *testing.T) {
	const head = "From: Ada <ada@example.com>\nSubject: Re: Export\n\n"
	for given, want := range map[string]string{
		"No luck.\n\nOn Mon, 3 Aug 2026, Help <help@example.com>\nwrote:\n> Try a month.\n>\n" +
			"> On 2 Aug, <ada@example.com> wrote:\n>> It fails.": "true It fails.|false Try a month.|true No luck.|",
		"On 3 Aug, Help wrote:\n> Try a month.\n\nNo luck.":                                                                      "false Try a month.|true No luck.|",
		"No luck.\n\n-----Original Message-----\nFrom: Help\nSent: Monday\nTo: ada@example.com\nSubject: Export\n\nTry a month.": "false Try a month.|true No luck.|",

		"还是不行。\n\n发件人：客服\n发送时间：周一\n收件人：ada@example.com\n\n请重试。":                                             "false 请重试。|true 还是不行。|",
		"Nada.\n\n-----Mensaje original-----\nDe: <ada@example.com>\nPara: Ayuda\nAsunto: Export\n\nFalla.": "true Falla.|true Nada.|",
		"还是不行。\n\n在 2026年8月3日，客服 写道：\n> 请重试。":                                                               "false 请重试。|true 还是不行。|",
		"Hi.\nOn line 3 I wrote:\nx = 1": "true Hi.\nOn line 3 I wrote:\nx = 1|",
		"It says:\n> timeout":            "true It says:\n> timeout|",
	} {
		var got strings.Builder
		for _, m := range testkit.Must(parseTicket(t.Context(), head+given)).Messages {
			fmt.Fprintf(&got, "%t %s|", m.FromCustomer, m.Text)
		}
		if got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}
