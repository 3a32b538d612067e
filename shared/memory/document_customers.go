package memory

import (
	"context"

	"github.com/tome/tome/shared/client"
)

// SearchForCustomers returns the best passages of the documents that are meant for
// customers. It reads nothing else: no other document, wiki page, file or memory.
func (s *Service) SearchForCustomers(ctx context.Context, at Place, query string, limit int) (results []client.Result, err error) {
	if err := checkText("query", query); err != nil {
		return nil, err
	}
	a := s.newAssist()
	hits, err := view(ctx, s, at, func(v *View) ([]passageHit, error) {
		return s.findPassages(ctx, v, a, client.ForCustomers, query, limit)
	})
	for _, h := range hits {
		results = append(results, h.Result)
	}
	_, err = s.account(ctx, at.Project, a, err)
	return results, err
}
