package merge

import "github.com/tome/tome/shared/internal/record"

// Rows returns the kinds of this package's rows that move with a project.
func Rows() []record.Shape {
	return []record.Shape{
		record.ShapeOf("merged/", func(_ string, e Event) bool { return e.Branch != "" }),
		record.ShapeOf[watch]("watch/", nil),
	}
}
