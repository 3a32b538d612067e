package redact

import (
	"strings"
	"testing"
)

func plainForms() []string {
	return []string{
		"PASSWORD=§", "POSTGRES_PASSWORD: §", "    environment:\n      - MYSQL_ROOT_PASSWORD=§\n      - A=b", "  password: § # ours", "db.password=§",
		"password = §", `password = "§"`, `{"user":"a","password":"§"}`, `'password' => '§',`, `db_pass = '§'`, "PGPASSWORD=§ psql -h db", "DB_PWD=§",
		"JWT_SECRET=§", "client_secret: §", `SECRET_KEY = "§"`, "API_KEY=§", "ADMIN_TOKEN=§", "passphrase: §", "pw: §", "passcode: §",
		"docker run -e POSTGRES_PASSWORD=§ -d db", "ENV DB_PASSWORD §\n", "- name: DB_PASSWORD\n  value: §", "<password>§</password>",
		`<property name="password" value="§"/>`, "**Password:** §", "Password: `§`", "user: bob, password: §, port: 5432", `auth: {user: 'bob', pass: '§'}`,
		`os.getenv("DB_PASSWORD", "§")`, "password: ${DB_PASSWORD:-§}", "password: ${DB_PASSWORD:§}", `process.env.DB_PASSWORD || '§'`,
		`ds.setPassword("§");`, `props.put("password", "§");`, `connect(user="bob", password="§")`, "https://h/login?user=bob&password=§&a=1",

		"my password is §", "My password is §.", "the db password is configured to '§'", "the password is set to §, so use that", "the password's §",
		"the password for the staging db is § and the port is 5432", "the admin password was changed to §", "set the root password to §",
		"the password should be §", "set the right password ('§')", "password:§", "my password is § [Image #1]", "the password is **§**", "my password is § try it", "password: § for the db", "password for bob: §", "my password is § can you log in?", `the password is "§"`, "the password is ‘§’",
		"login with user a and password §", "log in as bob with password §, then open the page", "username bob password §", "user bob pass §",
		"use § as the password", "the username and password are bob and §", "credentials: bob / §", "the client secret is §", "the default password is still §",
		"machine h login bob password §", "the wifi pwd is §",

		"**密码：** §", "**账号**：bob，密码是**§**", "密码是§", "密码§", "密码 §", "密码：§", "数据库密码为 §，请保密", "把密码改成§吧", "密码默认是§。", "用户名root，密码§", "密码是「§」", "口令设置为§",
		"账号密码是 bob/§", "用户名和密码分别是bob和§", "密碼為§", "password是§", "密码用§就行",

		"mysql -p§", "mariadb -u root -p§ shop", "psql --password §", "run --db-password § --v", "run --password=§", "sshpass -p § ssh h", "redis-cli -h h -a § ping",
		"docker login -u bob -p § h", "mongosh -u bob -p §", "sqlcmd -U sa -P §", "requirepass §", "CREATE USER u IDENTIFIED BY '§';",
		"ALTER USER u WITH PASSWORD '§';", "echo 'root:§' | chpasswd", "keytool -storepass § -list", "htpasswd -bc .htpasswd bob §",
	}
}

func TestPlainPasswords(t *testing.T) {
	for _, secret := range []string{"postgres", "monkey", "Abc123", "Sunshine", "root", "123456", "changeit", "open-sesame", "qwe"} {
		for _, form := range plainForms() {
			check(t, form, secret)
		}
	}
	for _, c := range [][2]string{
		{"login with user a and password §", "b"}, {"DB_PASSWORD=§", "password"}, {`password = "§"`, "secret"}, {"my password is §", "secret"},
		{`password = "§"`, "correct horse battery staple"}, {`my passphrase is "§"`, "the owl flies at night"}, {"PASSWORD=§\nA=1", "pa(ss;wo,rd"},
		{"PASSWORD=§", "пароль"}, {"SMTP_PASS=§", "abcd efgh ijkl mnop"}, {"use § for password", "owl123"}, {"密码§", "test12"}, {"password: §", "myDogRex"}, {"口令是“§”", "芝麻开门"}, {`SECRET_KEY = "§"`, "dev-secret-key"}, {"my password is §", "testing"},
		{"APP_CERTIFICATE=§", draw(hex, 32)}, {`appCert: "§"`, draw(hex, 32)}, {"HASH_SALT=§", draw(base62, 24)}, {"vendor_key: §", draw(hex, 32)},
	} {
		check(t, c[0], c[1])
	}
}

func TestPasswordsThatReadLikeRemarks(t *testing.T) {
	for forms, secrets := range map[string][]string{
		"my password is §|the db password is §, so use that|the password is § and the port is 5432|the password is probably §.": {
			"butterfly", "family", "wicked", "unbreakable", "alfred", "access", "manager", "Private", "Whatever", "Müller123", "contraseña",
		},
		"POSTGRES_PASSWORD: §|password: §|psql --password § -h db|user bob password §|the user is bob and the password is §|credentials: bob / §|密码是§": {
			"private", "secure", "default", "whatever", "lovely",
		},
		"set the password to §|the password was changed to §.": {"private", "simple", "emily"},
		"密码是§|数据库密码为§，请保密|口令：§|把密码改成§吧|密码是 § 不要外传|账号admin，密码是§。|my password is §|password: §\nuser: bob|PASSWORD=§ # ours": {
			"芝麻开门", "天王盖地虎", "我爱你1314", "小明@2024", "солнышко", "さくら",
		},
		"Use password § for staging|try password §": {"swordfish", "hunter2"},
		`{"password": "§"}|password = '§'`:          {"芝麻开门"},
		"密码改成了§|密码是默认的§|密码如下：§":                     {"Abc123", "postgres"},
	} {
		for form := range strings.SplitSeq(forms, "|") {
			for _, secret := range secrets {
				check(t, form, secret)
			}
		}
	}
}

func harmlessWords() []string {
	return []string{
		"the password field is required", "my password is wrong", "The password is incorrect, try again.", "the password is hashed with bcrypt",
		"the password is stored in Vault", "the password is in the vault", "Your password is too short", "the password is missing", "passwords are salted",
		"the password is optional", "send the password to bob", "reset the password to continue", "the password is part of the URL", "the secret is simplicity",
		"add username and password fields", "log in with email and password", "the user can change the password later", "users with password authentication",
		"use bcrypt for the password", "use it as the password", "the --password flag is gone", "--password string   the password", "The password is case-sensitive.",
		"password: required", "password: string;", "password = None", "self.password = value", "const password = input", "password = hashed_password",
		"show_password: never", `type={show ? "password" : "text"}`, `PASSWORD = "password"`, `"password": "Password"`, `ENV_PASSWORD = "DB_PASSWORD"`,
		`forgotPassword: "Forgot?"`, `["DB_PASSWORD", "DB_HOST"]`, `fields = ("password", "email")`, "secrets: inherit", "existingSecret: postgres",
		`token = "ident"`, `PAD_TOKEN = "pad"`, "first_pass: lexer", "Password: Enter the one that you chose", "${DB_PASSWORD:?missing}", "DB_PASSWORD=\nUSER=bob",
		"密码是必填项", "密码用bcrypt加密", "密码是 MD5 加密的", "修改密码 API", "密码为null", "密码至少8位", "密码 password", "密码是什么？", "用户名和密码 不能为空",
		"the password is weak.", "make sure the password is secure", "the password is salted and hashed", "the password is mangled in transit", "Password Is Private",
		"reset the password to default", "set a password to unlock", "use a password manager", "Email-based password recovery.", "密码修改时间", "无密码：离线展示", "the password is write-only", "DB_PASSWORD: missing", "user bob password wrong",
		"The password is sanitized.", "the password is persisted and then hashed", "The password is immutable.", "The client secret is injected.", "Password: unmasked",
		"use password masking for logs", "Use password hints.", "use password auth for now", `password: "请输入口令"`,
		"输入**密码**和**6位**验证码", "**密码**和**6位", "点击**忘记密码**，再点**下一步**", "**密码：**至少**8位**",
		"密码为八位", "密码是关键", "密码是后端返回", "密码是个问题", "密码为纯文本", "密码是同一个",
		"密码为空", "密码是否正确", "密码是加密存储的", "密码：至少8位", "密码是多少", "密码改成明文", "密码为6位数字", "password: 用户密码", "密码是手机号后六位", "密码用环境变量",
		"docker run -p 80:80 web", "mysql -u root -p shop", "the tests pass now", "Your password has been set!", "the password is required!", "the password is **not** optional",
		`<a accesskey="f">`, `<Row :secret="data"/>`, "https://h/?api_key=TOKEN&a=1", "Use Keychain for the password", "Set a password to view it", "eas secret:create",
		"act as a password generator", `{"secret": KEY, "response": token}`, `secret = "env(AUTH_SECRET)"`, `saveSecret("stripe", value)`, "${API_KEY:0:4}",
		"**API Key**: Visit https://h", "GH_TOKEN=ghp_your_token", "Add `API_KEY` to Vercel", "docker build --secret id=npm .", "integrate with 1Password CLI", "COMMIT_SHA=" + draw(hex, 40), "CERTIFICATE=server", "cache_key = " + `"users"`,
	}
}

func TestWordsAboutPasswordsStay(t *testing.T) {
	for _, text := range harmlessWords() {
		if got := String(text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestFileKindsTellValuesFromCode(t *testing.T) {
	for _, c := range []struct{ path, form, word string }{
		{"config/app.yml", "password: §\n", "my.db_word"},
		{"config/app.yml", "password: § # ours\n", "correct horse battery"},
		{"config/app.yml", "password: §\n", "password"},
		{"config/app.yml", "password: *shared\nsecret: true\npasswd: !vault |\nb_password: <%= ENV['A'] %>\n", ""},
		{"app.properties", "spring.datasource.password=§\n", "hashed"},
		{".env.local", "db_password = §\n", "newWord"},
		{"run.sh", "PASSWORD=$(cat f)\nexport DB_PASSWORD=§ && run\n", "postgres"},
		{"db.go", "password = typed\nc := C{\n\tPassword: chosen,\n}\n// password: §\nrun(\"PGPASSWORD=§\")\n", "postgres"},
		{"db.py", "password = entry\nconnect(password=entry, PASSWORD=entry)\npassword = '§'\n", "postgres"},
		{"locales/pt.json", `{"password": "Senha"}`, ""},
	} {
		got, want := File(c.path, []byte(strings.ReplaceAll(c.form, "§", c.word))), strings.ReplaceAll(c.form, "§", Marker)
		if string(got) != want {
			t.Errorf("%s: got %q, want %q", c.path, got, want)
		}
	}
}
