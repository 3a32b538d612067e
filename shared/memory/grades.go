package memory

import (
	"context"

	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/record"
)

// How long a grade lasts. A model that failed is not called, so only a new exam shows that it was replaced.
const passDays, failDays = 30, 1

// gradeBook keeps the models' grades for every process and project of an installation.
type gradeBook struct{ table record.Table[model.Grade] }

func (s *Core) gradeBook() gradeBook {
	return gradeBook{record.NewTable[model.Grade](s.DB, record.Installation, "grade")}
}

func (b gradeBook) Get(ctx context.Context, key string) (model.Grade, error) {
	r, err := b.table.Get(ctx, key)
	return r.Value, err
}

func (b gradeBook) Put(ctx context.Context, key string, g model.Grade) error {
	days := failDays
	if g.Err() == nil {
		days = passDays
	}
	return b.table.Put(context.WithoutCancel(ctx), key, g, days)
}
