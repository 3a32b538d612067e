package app

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/joho/godotenv"

	"github.com/tome/tome/shared/platform/aliyun"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/seal"
)

// with returns e and more.
func (e env) with(more env) env {
	both := maps.Clone(e)
	maps.Copy(both, more)
	return both
}

// account is the least that names a cloud. It must be given endpoints before it is opened.
func account() env {
	return env{
		"ALIYUN_REGION": "eu-central-1", "ALIYUN_ACCESS_KEY_ID": "user", "ALIYUN_ACCESS_KEY_SECRET": "marmalade",
		"ALIYUN_OTS_INSTANCE": "rows", "ALIYUN_OSS_BUCKET": "blobs", "TOME_SECRET_KEY": strings.Repeat("ab", seal.KeyBytes),
	}
}

func TestExampleIsALaptopWithTheDefaults(t *testing.T) {
	example, err := godotenv.Read("../../../.env.example")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := ReadSettings(env{}.get)
	got, err := ReadSettings(env(example).get)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
	everything := account().with(env{"QWEN_API_KEY": "k"})
	_, _ = ReadSettings(func(name string) string {
		prefix, _, _ := strings.Cut(name, "_")
		if _, listed := example[name]; !listed && (prefix == "TOME" || prefix == "QWEN" || prefix == "ALIYUN") {
			t.Errorf(".env.example does not list %s", name)
		}
		return everything[name]
	})
}

func TestCloudSettings(t *testing.T) {
	laptop := CloudSettings{
		Region: "eu-central-1", Credentials: aliyun.Credentials{ID: "user", Secret: "marmalade"},
		OTSEndpoint: "https://rows.eu-central-1.ots.aliyuncs.com", OTSInstance: "rows", OTSTable: "tome",
		OSSEndpoint: "https://oss-eu-central-1.aliyuncs.com", OSSBucket: "blobs", FCPrefix: "tome",
	}
	dispatching := laptop
	dispatching.AccountID, dispatching.FCEndpoint = "12", "https://12.eu-central-1.fc.aliyuncs.com"
	inside := dispatching
	inside.Credentials = aliyun.Credentials{ID: "role"}
	inside.OSSEndpoint, inside.FCEndpoint = "https://oss-eu-central-1-internal.aliyuncs.com", "https://12.eu-central-1-internal.fc.aliyuncs.com"
	onFC := env{"ALIYUN_REGION": "", "FC_REGION": "eu-central-1", "FC_ACCOUNT_ID": "12", "FC_CUSTOM_LISTEN_PORT": "9001", "ALIBABA_CLOUD_ACCESS_KEY_ID": "role"}

	for name, test := range map[string]struct {
		env  env
		want *CloudSettings
		addr string
	}{
		"a key alone":      {account().with(env{"ALIYUN_OTS_INSTANCE": "", "ALIYUN_OSS_BUCKET": " "}), nil, "127.0.0.1:9000"},
		"storage":          {account(), &laptop, "127.0.0.1:9000"},
		"an account":       {account().with(env{"ALIYUN_ACCOUNT_ID": "12"}), &dispatching, "127.0.0.1:9000"},
		"Function Compute": {account().with(onFC), &inside, "0.0.0.0:9001"},
	} {
		got, err := ReadSettings(test.env.get)
		if diff := cmp.Diff(test.want, got.Cloud); diff != "" || err != nil || got.Addr != test.addr {
			t.Errorf("%s: got %s, %v\n%s", name, got.Addr, err, diff)
		}
	}
}

func TestHalfACloudNamesWhatIsMissing(t *testing.T) {
	for want, e := range map[string]env{
		"set ALIYUN_REGION, ALIYUN_ACCESS_KEY_ID, ALIYUN_ACCESS_KEY_SECRET, ALIYUN_OTS_INSTANCE, TOME_SECRET_KEY (": {"ALIYUN_OSS_BUCKET": "b"},
		"set ALIYUN_OTS_INSTANCE, ALIYUN_OSS_BUCKET, TOME_SECRET_KEY (":                                             {"FC_FUNCTION_NAME": "f", "FC_REGION": "r"},
		"ALIYUN_ACCESS_KEY_SECRET, ALIYUN_OTS_INSTANCE, ALIYUN_OSS_BUCKET":                                          {"AWS_LAMBDA_RUNTIME_API": "127.0.0.1:1"},
		"ALIYUN_OSS_ENDPOINT must be a URL":                                                                         account().with(env{"ALIYUN_OSS_ENDPOINT": "oss.example.com"}),
	} {
		if _, err := ReadSettings(e.get); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestModel(t *testing.T) {
	home := env{"TOME_HOME": t.TempDir(), "QWEN_CHAT_MODEL": "quick", "QWEN_JUDGE_MODEL": "slow"}
	if a := open(t, home); a.Hosted != (model.Set{}) {
		t.Errorf("with no key and no URL: got %+v, want no model", a.Hosted)
	}
	a := open(t, home.with(env{
		"QWEN_BASE_URL": "http://127.0.0.1:1/v1", "QWEN_EMBEDDING_MODEL": "e", "QWEN_EMBEDDING_DIMENSIONS": "64", "QWEN_RERANK_MODEL": "off",
	}))
	if got, want := a.Hosted.Chat.Info(), (model.Info{Host: "127.0.0.1:1", Chat: "quick", Careful: "slow", Unproven: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := a.Hosted.Embedder.EmbedderInfo().Name; got != "e@64" || a.Hosted.Reranker != nil {
		t.Errorf("got the embedder %q and the reranker %v, want e@64 and none", got, a.Hosted.Reranker)
	}
}
