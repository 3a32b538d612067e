package answer

import (
	"strings"
	"testing"
)

func TestIncident(t *testing.T) {
	for ticket, want := range map[string]bool{
		"I was hacked": true,
		"Someone else has logged in to my account":                  true,
		"There’s a charge here that wasn’t me":                      true,
		"I can see another customer's invoices":                     true,
		"Our API key is public on GitHub":                           true,
		"My password got changed and I did not request it.":         true,
		"I got a reset email that I didn't ask for":                 true,
		"I think my ex knows my password":                           true,
		"我的号被盗了":                                                    true,
		"Somebody reset my password last night. How do I reset it?": true,
		"Someone exported my vault data yesterday":                  true,
		"someone must have taken over two of our sites":             true,
		"Some guy bought a gift card with my balance":               true,
		"Someone I don't know is downloading all our files":         true,
		"Our dashboard was wiped by somebody":                       true,
		"有人昨晚导出了我的数据":                                               true,
		"我的密码被别人重置了":                                                true,
		"How can someone else see my dashboard?":                    false,
		"I invited someone. Where are my invitations?":              false,
		"How do I export my data?":                                  false,
		"How do I turn on two-factor security?":                     false,
		"How do I invite someone else to my account?":               false,
		"I never got the email":                                     false,
		"Do you sponsor hackathons?":                                false,
		"怎么邀请别人一起编辑":                                                false,
	} {
		if got := Incident(ticket); (got != "") != want {
			t.Errorf("%q: got %q, want %v", ticket, got, want)
		}
	}
}

func TestTried(t *testing.T) {
	const advice = "If you cannot log in, choose Forgot password and use the reset link. 点击忘记密码，用验证码重置。"
	for ticket, want := range map[string]bool{
		"I already tried the reset link":                                             true,
		"Clicked the reset link twice and nothing happens.":                          true,
		"I followed your instructions, no luck":                                      true,
		"已经点过忘记密码了，还是不行":                                                             true,
		"The reset link doesn't work":                                                true,
		"My password reset link has expired":                                         true,
		"Requested a reset link from two browsers. Zero emails.":                     true,
		"Despite choosing Forgot password I am locked out. How do I get in?":         true,
		"点了忘记密码，没有收到验证码":                                                             true,
		"I changed my password last week and cannot log in. How do I reset it?":      false,
		"I used the reset link. It shows the old page. How do I use the reset link?": true,
		"I clicked the reset link. It shows the old page. How can I make it work?":   true,
		"I used the reset link last year. How do I change my address?":               false,
		"点了忘记密码，页面是白的，怎么解决":                                                          true,
		"密码忘了，登录不了":                                                                  false,
		"The share button doesn't work":                                              false,
		"I changed phones and need to reset my password, still":                      false,
		"I forgot my password":                                                       false,
		"I tried another browser. I still cannot log in.":                            false,
		"I tried to log in but I forgot my password":                                 false,
		"I already have an account, but cannot log in":                               false,
		"密码忘了怎么办":                                                                    false,
	} {
		if got := Tried(ticket, advice); got != want {
			t.Errorf("%q: got %v, want %v", ticket, got, want)
		}
	}
}

func TestTriedInOtherWords(t *testing.T) {
	const advice = "Export your data\nOpen Account Settings, and click Download Archive. 进入「数据管理」，点击下载存档。"
	for ticket, want := range map[string]bool{
		"Export\nDid that, no change.\nHow do I export my data?":                          true,
		"Hi,\n\nNope, same as before.\n\nAda":                                             true,
		"导出\n不行，跟之前一样\n怎么导出数据？":                                                           true,
		"Your article didn't help. How do I export?":                                      true,
		"I did what you said and have no file. How do I export?":                          true,
		"按你们文章里的方法操作，最后报错，怎么导出？":                                                          true,
		"Export\nDownload Archive is greyed out. How do I export my data?":                true,
		"I haven't tried anything yet. How do I export my data?":                          false,
		"Thanks, that worked!\nHow do I export my data?":                                  false,
		"Not working\nHow do I export my data?":                                           false,
		"I can't see how to export. What are the steps?":                                  false,
		"I couldn't find it in the docs. How do I export?":                                false,
		"I followed your guide to sign up and it went fine. How do I export, but as CSV?": false,
		"I tried to export my data but where is the button?":                              false,
		"I tried copying my data into Excel, which didn't work. How do I export my data?": false,
		"有没有导出的教程？我不会":                                                                    false,
	} {
		if got := Tried(ticket, advice); got != want {
			t.Errorf("%q: got %v, want %v", ticket, got, want)
		}
	}
	if Tried("Export\nDownload Archive doesn't work. How do I export?", advice+" If it does not work, choose fewer months.") {
		t.Error("advice on the very failure counts as tried")
	}
}

func TestUnwanted(t *testing.T) {
	for ticket, want := range map[string]bool{
		"My data is missing, please do NOT delete my account": true,
		"Don’t delete anything!":                              true,
		"I'm not trying to delete my account, only a note":    true,
		"Restore a deleted note. Do not delete my account.":   true,
		"数据没了，千万不要注销我的账号":                                     true,
		"Whatever you do don't delete my account":             true,
		"I never asked you to delete my account":              true,
		"Why did you delete my account?":                      true,
		"I do not want my account deleted":                    true,
		"Can I start over without deleting my account?":       true,
		"注销账号\n别注销我的账号！我点错了注销账号。":                             true,
		"账号别注销":                                       true,
		"My account must not be deleted":              true,
		"I no longer want to delete my account":       true,
		"别人都能注销账号，我怎么注销":                              false,
		"特别想注销账号":                                     false,
		"I want my account deleted":                   false,
		"Why did you not delete my account?":          false,
		"How do I delete my account?":                 false,
		"I don't know how to delete my account":       false,
		"Don't see a button to delete my account":     false,
		"I don't want my account any more, delete it": false,
		"I don't want to pay, so delete my account":   false,
		"不想用了，怎么注销账号":                                 false,
	} {
		if got := Unwanted(ticket, "Delete your account 注销账号"); got != want {
			t.Errorf("%q: got %v, want %v", ticket, got, want)
		}
	}
}

func TestWantedDropsASubjectThatNamesWhatIsRefused(t *testing.T) {
	got := Wanted("Account deletion\nPlease do not delete my account. Where are my invoices?\nHow do I delete the account?")
	if strings.Contains(got, "delet") || !strings.Contains(got, "Where are my invoices") {
		t.Errorf("got %q, want only the question on invoices", got)
	}
}

func TestHoldsBack(t *testing.T) {
	for _, c := range []struct {
		latest, topic string
		want          bool
	}{
		{"Please do not delete my account.", "Export", true},
		{"别注销我的账号！我点错了注销账号。", "发票", true},
		{"别把我的账号删了", "发票", true},
		{"I changed my mind, keep it. Where are my invoices?", "Invoices", true},
		{"Can you stop the deletion of my account?", "Delete your account", true},
		{"Please disregard my last email about closing the account", "Delete your account", true},
		{"We have decided to stay after all.", "Delete your account", true},
		{"Can I keep it?", "Cancel your plan", true},
		{"我还要继续用，请保留", "注销账号", true},
		{"I will not be deleting my account.", "Account settings", true},
		{"Hold off on cancelling my plan for now.", "Plans", true},
		{"I hit delete account by accident, can you undo it?", "Delete your account", true},
		{"I want my account to stay. No deletion please.", "Delete your account", true},
		{"我误点了注销账号", "注销账号", true},
		{"Please delete my account.", "Delete your account", false},
		{"How do I get rid of it?", "Delete your account", false},
		{"I need to export my data. I don't want to delete my account.", "Export", false},
		{"怎么取消自动续费？别注销我的账号。", "取消自动续费", false},
		{"I forgot my password", "Reset your password", false},
		{"I don't know my password", "Sign in", false},
	} {
		if got := HoldsBack(c.latest, c.topic); got != c.want {
			t.Errorf("%q near %q: got %v, want %v", c.latest, c.topic, got, c.want)
		}
	}
}
