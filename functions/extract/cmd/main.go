// Command extract is the deployed form of package extract.
package main

import (
	"github.com/tome/tome/functions/extract"
	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/job"
)

func main() { app.MainWorker(extract.Handler, job.Extractor) }
