package otsmock

import (
	"slices"

	"github.com/aliyun/aliyun-tablestore-go-sdk/tablestore/otsprotocol"
)

const (
	maxBatchReads  = 100
	maxBatchWrites = 200
	maxBatchBytes  = 4 << 20
)

// checkEntry refuses one table's part of a batch if it is empty or repeats a key.
func checkEntry(rows []*row) error {
	if len(rows) == 0 {
		return invalid("No row specified in table.")
	}
	order := func(a, b *row) int { return compareKeys(a.key, b.key) }
	sorted := slices.SortedFunc(slices.Values(rows), order)
	if len(slices.CompactFunc(sorted, func(a, b *row) bool { return order(a, b) == 0 })) < len(rows) {
		return invalid("Duplicate rows detected in batch operation.")
	}
	return nil
}

// checkBatch refuses a batch that is empty, too long, or names a table twice.
func checkBatch[T interface{ GetTableName() string }](entries []T, length func(T) int, limit int) error {
	var names []string
	n := 0
	for _, entry := range entries {
		names, n = append(names, entry.GetTableName()), n+length(entry)
	}
	if n == 0 || n > limit {
		return invalid("The number of rows in the batch must be in range: [1, %d].", limit)
	}
	return checkNames(names...)
}

func (s *Server) batchGet(r *otsprotocol.BatchGetRowRequest, busy bool) (message, error) {
	if err := checkBatch(r.Tables, func(t *otsprotocol.TableInBatchGetRowRequest) int { return len(t.PrimaryKey) }, maxBatchReads); err != nil {
		return nil, err
	}
	var reply otsprotocol.BatchGetRowResponse
	for _, entry := range r.Tables {
		t, keys, err := s.open(entry, false, entry.PrimaryKey...)
		if err == nil {
			err = checkEntry(keys)
		}
		if err != nil {
			return nil, err
		}
		results := &otsprotocol.TableInBatchGetRowResponse{TableName: entry.TableName}
		for i, key := range keys {
			result := &otsprotocol.RowInBatchGetRowResponse{IsOk: new(!busy || i%2 == 1)}
			if *result.IsOk {
				result.Row, result.Consumed = s.lookUp(t, key, entry.ColumnsToGet)
			} else {
				_, result.Error = wireError(errBusy)
			}
			results.Rows = append(results.Rows, result)
		}
		reply.Tables = append(reply.Tables, results)
	}
	return &reply, nil
}

func (s *Server) batchWrite(r *otsprotocol.BatchWriteRowRequest, busy bool) (message, error) {
	changes, err := s.prepareBatch(r)
	if err != nil {
		return nil, err
	}
	var reply otsprotocol.BatchWriteRowResponse
	for e, entry := range r.Tables {
		results := &otsprotocol.TableInBatchWriteRowResponse{TableName: entry.TableName}
		for i, c := range changes[e] {
			result, err := &otsprotocol.RowInBatchWriteRowResponse{}, error(errBusy)
			if !busy || i%2 == 1 {
				result.Consumed, err = s.apply(c)
			}
			if result.IsOk = new(err == nil); err != nil {
				_, result.Error = wireError(err)
			}
			results.Rows = append(results.Rows, result)
		}
		reply.Tables = append(reply.Tables, results)
	}
	return &reply, nil
}

// prepareBatch checks every row before any is written, and returns the changes
// of each table.
func (s *Server) prepareBatch(r *otsprotocol.BatchWriteRowRequest) ([][]change, error) {
	if r.GetIsAtomic() {
		return nil, unsupported("atomic batches")
	}
	if err := checkBatch(r.Tables, func(t *otsprotocol.TableInBatchWriteRowRequest) int { return len(t.Rows) }, maxBatchWrites); err != nil {
		return nil, err
	}
	changes, size := make([][]change, len(r.Tables)), 0
	for e, entry := range r.Tables {
		t, err := s.serving(entry.GetTableName())
		if err != nil {
			return nil, err
		}
		var rows []*row
		for _, w := range entry.Rows {
			if w.GetType() == otsprotocol.OperationType_UPDATE {
				return nil, unsupported("updates")
			}
			c, err := s.prepare(t, w.RowChange, w.GetType() == otsprotocol.OperationType_DELETE, w.Condition, w.ReturnContent)
			if err != nil {
				return nil, err
			}
			changes[e], rows, size = append(changes[e], c), append(rows, c.row), size+c.row.size()
		}
		if err := checkEntry(rows); err != nil {
			return nil, err
		}
	}
	if size > maxBatchBytes {
		return nil, invalid("The total data size of BatchWriteRow request exceeds %d bytes.", maxBatchBytes)
	}
	return changes, nil
}
