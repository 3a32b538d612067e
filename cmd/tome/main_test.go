package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/tome/tome/localrun/mock/hubmock"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tome": func() {
		if err := deliverPush(); err != nil {
			panic(err)
		}
		main()
	}})
}

// TestScripts runs each story in testdata/script twice: on this machine, and
// against an envoy. The conditions [local] and [remote] tell the runs apart.
// A story starts with its own empty TOME_HOME, and with testdata/shop.txtar
// unpacked in $WORK/shop. A story that asks for a download fails.
func TestScripts(t *testing.T) {
	for _, mode := range []string{"local", "remote"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			runScripts(t, mode)
		})
	}
}

func runScripts(t *testing.T, mode string) {
	hub := hubmock.Unused(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Condition: func(name string) (bool, error) {
			if name != "local" && name != "remote" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return name == mode, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("TOME_HOME", filepath.Join(env.WorkDir, "tome-home"))
			env.Setenv("HF_ENDPOINT", hub)
			env.Setenv("STORE", env.Getenv("TOME_HOME"))
			if mode == "remote" {
				if err := setUpEnvoy(env); err != nil {
					return err
				}
			}
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			for _, who := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+who+"_NAME", "Test")
				env.Setenv("GIT_"+who+"_EMAIL", "test@example.com")
			}
			shop, err := shopFS()
			if err != nil {
				return err
			}
			return os.CopyFS(filepath.Join(env.WorkDir, "shop"), shop)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"commit": commit, "exits": exits, "capture": capture, "expand": expand, "stored": stored,
			"await": await, "http": request, "host": host, "private": private, "model": model, "helpdesks": serveHelpdesks, "digest": digest,
			"released": released, "as": as, "push": push, "memories": memories,
		},
	})
}

func shopFS() (fs.FS, error) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "shop.txtar"))
	if err != nil {
		return nil, err
	}
	return txtar.FS(archive)
}
