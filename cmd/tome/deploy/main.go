// Command deploy puts Tome on Alibaba Cloud. `make deploy` runs it, in the
// folder that holds s.yaml and .env.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/tome/tome/cmd/tome/deploy/rollout"
)

func main() {
	c := rollout.Config{Dir: ".", Environ: os.Environ(), Out: os.Stdout}
	flag.BoolVar(&c.NewKey, "new-key", false, "go on although TOME_SECRET_KEY does not open the stored credentials")
	flag.BoolVar(&c.StorageOnly, "storage-only", false, "make the keys, the table and the bucket, and deploy no function")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := rollout.Run(ctx, c)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "deploy:", err)
		os.Exit(1)
	}
}
