package support

import (
	"testing"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/helpdesk"
)

const howTos = "# Export your data\n\nTo export the data in your account, open Account Settings and click Download Archive.\n\n" +
	"# Reset your password\n\nIf you forgot your password, click Forgot password on the sign-in page.\n\n" +
	"# Change your email address\n\nTo change your email address, open Profile and click Edit email.\n\n" +
	"# Download an invoice\n\nTo download an invoice, open Billing History and choose the month.\n\n" +
	"# 导出数据\n\n要导出数据，进入「数据管理」，点击下载存档。\n"

// plainTickets have the words of a customer who has tried the remedy, and are from one who has not. They are by subject.
var plainTickets = map[string][]string{
	"Export": {
		"Could you tell me the steps to export my data? I don't know how.",
		"Your docs say I can export my data, but how do I export it?",
		"I haven't read the docs yet. How do I export my data?",
		"Thanks again, the instructions were great! How do I export my data?",
		"I can't find the Download Archive button. Where is it? I want to export my data.",
		"Your docs say to click Download Archive. Where is that? I want to export my data.",
		"Hi,\nHow do I export my data?\nI haven't done this before.",
		"I didn't see an article on this. How do I export my data?",
		"How do I export my data?\nI looked already.",
		"Sorry to ask the same thing again.\nHow do I export my data?",
		"My laptop crashed last week and I want a backup. How do I export my data?",
		"Your product doesn't suit us, so we are leaving. How do I export my data?",
		"Our auditor won't accept screenshots. How else can I export my data?",
		"A colleague mentioned Account Settings, but I haven't been there. How do I export my data?",
		"Is Download Archive the way to export my data? I don't want to break anything.",
		"Are the steps to export my data still the same?",
		"The guide for new users was useful. I still need to export my data, how do I do that?",
		"When I close my account I won't have my data. How do I export my data?",
		"Moving our data to another account, so the old one won't be needed. How do I export my data?",
		"I created my account in May and it doesn't have much data. How do I export my data?",
		"Copying my data doesn't work. Is there another way to export my data?",
		"I had no luck with the docs. How do I export my data?",
		"I did what you said, no problems. How do I export my data?",
		"I haven't followed the guide yet. How do I export my data?",
		"I tried the docs but couldn't find it. How do I export my data?",
		"As per the docs I can export my data, but how do I export it?",
		"How do I export my data? I'm useless with the instructions.",
		"I have never tried an export. How do I export my data?",
	},
	"Password": {
		"I forgot my password and can't log in. Please send the instructions to reset it.",
		"Forgot password. How do I reset it?",
		"When I sign in I get a wrong password error. How do I reset my password?",
		"Typing my password on the sign-in page fails, as I forgot it. How do I reset it?",
		"My old password doesn't work. Is there another way in, such as a password reset?",
		"Whatever I type, the sign-in page won't take my password. How do I reset my password?",
		"Forgot password and my browser doesn't remember it. How do I reset it?",
		"I forgot my password again.\nSorry!\nHow do I reset it?",
		"I typed my password. It didn't work. How do I reset my password?",
		"I lost the instructions and forgot my password. How do I reset it?",
		"I forgot my password. Guessing didn't work. How do I reset it?",
	},
	"Email address": {
		"Done, thanks!\nHow do I change my email address?",
		"Checked, all ok now.\nHow do I change my email address?",
		"My old email address doesn't work any more. How do I change my email address?",
		"I changed jobs and my email address won't exist next month. How do I change my email address?",
		"My profile has an error in the email address. How do I change it?",
		"I did what you said and it worked. Now how do I change my email address?",
		"Sending to my old email address fails, as that mailbox is closed. How do I change my email address?",
		"The tutorial was clear, no complaints. How do I change my email address?",
	},
	"Invoice": {
		"My accountant asked for our Billing History. How do I download an invoice?",
		"My accountant wants the Billing History and doesn't have a login. How do I download an invoice?",
		"I didn't keep last month's invoice. How do I download an invoice?",
		"Every time we pay, finance doesn't get the invoice for the month. How do I download an invoice?",
		"The documentation is long and I only have a minute. How do I download an invoice?",
		"Nope, no problem.\nHow do I download an invoice?",
	},
	"导出数据": {
		"我不会导出数据，请发一下教程。",
		"谢谢你们的教程，很不错。怎么导出数据？",
		"还没看帮助中心。怎么导出数据？",
		"好的，看过了。\n怎么导出数据？",
		"同事说在数据管理里下载存档，我不太懂。怎么导出数据？",
		"电脑有点卡住，想备份一下，怎么导出数据？",
		"手动复制不行，有别的办法导出数据吗？",
		"按照公司说明，我们不能留数据，怎么导出数据？",
		"教程太长不想看，怎么导出数据？",
	},
}

func TestAPlainTicketGetsADraft(t *testing.T) {
	w := newWorld(t, "")
	w.publish(howTos)
	for subject, tickets := range plainTickets {
		for _, ticket := range tickets {
			if p := w.ask(subject, ticket); p.Action != client.ToolReply {
				t.Errorf("%q: got %s, want a draft: %s", ticket, p.Action, p.Diagnosis)
			}
		}
	}
}

func TestANewRequestAfterAReplyGetsADraft(t *testing.T) {
	for _, next := range []string{
		"Thanks! Can you tell me the way to change my email address?",
		"Thanks! Also I forgot my password, can you help?",
		"Thanks. Please help me change my email address.",
		"Thanks. Also, I forgot my password.",
		"Done, thanks!\nHow do I change my email address?",
		"谢谢。麻烦再说下导出数据。",
	} {
		w := newWorld(t, "Question")
		w.publish(howTos)
		w.write(helpdesk.Message{Text: "We are open on Monday.", Public: true})
		w.write(helpdesk.Message{Text: next, FromCustomer: true, Public: true})
		if p := w.investigate(); p.Action != client.ToolReply {
			t.Errorf("%q: got %s, want a draft: %s", next, p.Action, p.Diagnosis)
		}
	}
}
