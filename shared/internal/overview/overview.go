// Package overview describes a project to a newcomer.
package overview

import (
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/graph"
)

// Build describes the project that files make up.
func Build(files []graph.File, g *graph.Graph) client.Overview {
	return client.Overview{Files: len(files)}
}
