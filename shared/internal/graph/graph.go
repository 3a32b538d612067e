// Package graph resolves the imports of a repository's files.
package graph

import (
	"github.com/tome/tome/shared/internal/buildfile"
	"github.com/tome/tome/shared/outline"
)

// A File is what the graph needs to know of one file.
type File struct {
	Path string
	Role outline.Role
	outline.Brief
	Facts *buildfile.Facts
}

// Cards loads the full card of a file.
type Cards func(path string) (outline.Card, error)

// A Graph says which files import which.
type Graph struct{}

func New(files []File) *Graph                                                           { return &Graph{} }
func (g *Graph) Imports(path string, cards Cards) (paths, external []string, err error) { return }
func (g *Graph) Importers(path string) []string                                         { return nil }
func (g *Graph) Tests(path string, cards Cards) ([]string, error)                       { return nil, nil }
func (g *Graph) ImportersOf(name string) []string                                       { return nil }
func (g *Graph) Central() []string                                                      { return nil }
