package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/tome/tome/localrun/mock/cloud"
)

// An account is a mock one in which Tome is installed.
type account struct {
	*cloud.Account
	dir   string
	key   string // the setting of its secret key
	token string
}

// newAccount starts one, for the caller to stop.
func (b *bench) newAccount(ctx context.Context) (a account, err error) {
	a.dir = b.folder("account")
	if err := os.Mkdir(a.dir, 0o700); err != nil {
		return a, err
	}
	if a.Account, err = cloud.Start(cloud.Options{Dir: a.dir}); err != nil {
		return a, err
	}
	a.key = fmt.Sprintf("TOME_SECRET_KEY=%x", sha256.Sum256([]byte(rand.Text())))
	if a.token, err = a.Install(ctx, a.key); err != nil {
		a.Stop()
	}
	return a, err
}
