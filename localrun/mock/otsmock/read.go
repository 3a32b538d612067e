package otsmock

import (
	"slices"

	"github.com/aliyun/aliyun-tablestore-go-sdk/tablestore/otsprotocol"
)

const (
	maxColumnsToGet = 128
	maxPageBytes    = 4 << 20
	pageRows        = 1000 // the service's cap is 5,000, and it may stop sooner
	longRange       = 100  // rows from which a range starts with an empty page
	unitBytes       = 4 << 10
)

func units(size int) int { return max(1, (size+unitBytes-1)/unitBytes) }

func (s *Server) charge(read, write int) *otsprotocol.ConsumedCapacity {
	s.stats.ReadUnits += read
	s.stats.WriteUnits += write
	return &otsprotocol.ConsumedCapacity{CapacityUnit: &otsprotocol.CapacityUnit{Read: new(int32(read)), Write: new(int32(write))}}
}

// A query is what the three kinds of read have in common.
type query interface {
	GetTableName() string
	GetColumnsToGet() []string
	GetMaxVersions() int32
	GetTimeRange() *otsprotocol.TimeRange
	GetFilter() []byte
	GetStartColumn() string
	GetEndColumn() string
}

// open checks a query, and returns its table and the given keys decoded.
func (s *Server) open(q query, bounds bool, encoded ...[]byte) (*table, []*row, error) {
	switch {
	case q.GetTimeRange() != nil || q.GetFilter() != nil || q.GetStartColumn() != "" || q.GetEndColumn() != "":
		return nil, nil, unsupported("time ranges, column ranges or filters on reads")
	case q.GetMaxVersions() < 1:
		return nil, nil, invalid("No version condition is specified while querying row.")
	case len(q.GetColumnsToGet()) > maxColumnsToGet:
		return nil, nil, invalid("The number of columns to get exceeds %d.", maxColumnsToGet)
	}
	if err := checkNames(q.GetColumnsToGet()...); err != nil {
		return nil, nil, err
	}
	t, err := s.serving(q.GetTableName())
	if err != nil {
		return nil, nil, err
	}
	keys := make([]*row, len(encoded))
	for i, b := range encoded {
		if keys[i], err = t.decode(b, bounds); err != nil {
			return nil, nil, err
		}
	}
	return t, keys, nil
}

// project returns the rows cut down to the named columns, and their size. A
// row that has none of them is left out.
func project(rows []*row, names []string) (kept []*row, size int) {
	named := func(c cell) bool { return slices.Contains(names, c.name) }
	for _, r := range rows {
		if len(names) > 0 {
			r = &row{key: r.key, columns: slices.DeleteFunc(slices.Clone(r.columns), func(c cell) bool { return !named(c) })}
			if len(r.columns) == 0 && !slices.ContainsFunc(r.key, named) {
				continue
			}
		}
		kept, size = append(kept, r), size+r.size()
	}
	return kept, size
}

func (s *Server) lookUp(t *table, key *row, columns []string) ([]byte, *otsprotocol.ConsumedCapacity) {
	var rows []*row
	size := 0
	if at, found := t.find(key.key); found {
		rows, size = project(t.rows[at:at+1], columns)
	}
	s.stats.RowReads++
	return encodeRows(rows...), s.charge(units(size), 0)
}

func (s *Server) getRow(r *otsprotocol.GetRowRequest) (message, error) {
	t, keys, err := s.open(r, false, r.PrimaryKey)
	if err != nil {
		return nil, err
	}
	var reply otsprotocol.GetRowResponse
	reply.Row, reply.Consumed = s.lookUp(t, keys[0], r.ColumnsToGet)
	return &reply, nil
}

func (s *Server) getRange(r *otsprotocol.GetRangeRequest) (message, error) {
	t, bounds, err := s.open(r, true, r.InclusiveStartPrimaryKey, r.ExclusiveEndPrimaryKey)
	switch {
	case err != nil:
		return nil, err
	case r.GetDirection() != otsprotocol.Direction_FORWARD:
		return nil, unsupported("backward ranges")
	case r.Limit != nil && *r.Limit < 1:
		return nil, invalid("The limit must be greater than 0.")
	case compareKeys(bounds[0].key, bounds[1].key) >= 0:
		return nil, invalid("Begin key must less than end key in FORWARD.")
	}
	from, exact := t.find(bounds[0].key)
	to, _ := t.find(bounds[1].key)
	rows := t.rows[from:to]

	n := len(rows)
	if r.Limit != nil {
		n = min(n, int(*r.Limit))
	}
	if n >= longRange && !exact {
		n = 0
	}
	n = min(n, pageRows)
	for i, scanned := 0, 0; i < n; i++ {
		if scanned += rows[i].size(); scanned > maxPageBytes {
			n = max(i, 1)
		}
	}

	page, size := project(rows[:n], r.ColumnsToGet)
	s.stats.RowReads += max(1, len(page))
	reply := &otsprotocol.GetRangeResponse{Rows: encodeRows(page...), Consumed: s.charge(units(size), 0)}
	if n < len(rows) {
		reply.NextStartPrimaryKey = encodeRows(&row{key: rows[n].key})
	}
	return reply, nil
}
