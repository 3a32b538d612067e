package otsmock

import (
	"slices"

	"github.com/aliyun/aliyun-tablestore-go-sdk/tablestore/otsprotocol"
)

const maxComparisons = 10

// A predicate judges a stored row, which is nil if it does not exist.
type predicate func(*row) bool

// parseCondition returns nil for a condition that asks nothing.
func parseCondition(c *otsprotocol.Condition) (predicate, error) {
	expect := c.GetRowExistence()
	exists := func(r *row) bool {
		return expect == otsprotocol.RowExistenceExpectation_IGNORE || (r != nil) == (expect == otsprotocol.RowExistenceExpectation_EXPECT_EXIST)
	}
	if c.ColumnCondition == nil {
		if expect == otsprotocol.RowExistenceExpectation_IGNORE {
			return nil, nil
		}
		return exists, nil
	}
	var filter otsprotocol.Filter
	if err := unmarshal(c.ColumnCondition, &filter); err != nil {
		return nil, err
	}
	columns, err := new(filterParser).parse(&filter)
	return func(r *row) bool { return exists(r) && columns(r) }, err
}

type filterParser struct{ comparisons int }

func (p *filterParser) parse(f *otsprotocol.Filter) (predicate, error) {
	switch f.GetType() {
	case otsprotocol.FilterType_FT_SINGLE_COLUMN_VALUE:
		if p.comparisons++; p.comparisons > maxComparisons {
			return nil, invalid("The number of column conditions exceeds %d.", maxComparisons)
		}
		return parseComparison(f.Filter)
	case otsprotocol.FilterType_FT_COMPOSITE_COLUMN_VALUE:
		return p.parseComposite(f.Filter)
	}
	return nil, invalid("Invalid type of column condition.")
}

func (p *filterParser) parseComposite(encoded []byte) (predicate, error) {
	var f otsprotocol.CompositeColumnValueFilter
	err := unmarshal(encoded, &f)
	if err != nil {
		return nil, err
	}
	operator, parts := f.GetCombinator(), make([]predicate, len(f.SubFilters))
	if len(parts) == 0 || (len(parts) == 1) != (operator == otsprotocol.LogicalOperator_LO_NOT) {
		return nil, invalid("NOT takes one condition, and AND and OR take at least two.")
	}
	for i, sub := range f.SubFilters {
		if parts[i], err = p.parse(sub); err != nil {
			return nil, err
		}
	}
	return func(r *row) bool {
		some := func(want bool) bool {
			return slices.ContainsFunc(parts, func(part predicate) bool { return part(r) == want })
		}
		switch operator {
		case otsprotocol.LogicalOperator_LO_AND:
			return !some(false)
		case otsprotocol.LogicalOperator_LO_OR:
			return some(true)
		}
		return some(false)
	}, nil
}

func parseComparison(encoded []byte) (predicate, error) {
	var f otsprotocol.SingleColumnValueFilter
	if err := unmarshal(encoded, &f); err != nil {
		return nil, err
	}
	if f.ValueTransRule != nil {
		return nil, unsupported("value transfer rules")
	}
	operand := value(f.ColumnValue)
	return func(r *row) bool {
		if r != nil {
			for _, c := range r.columns {
				if c.name == f.GetColumnName() {
					return satisfies(c.value, f.GetComparator(), operand)
				}
			}
		}
		return !f.GetFilterIfMissing()
	}, operand.check()
}

func satisfies(v value, comparator otsprotocol.ComparatorType, operand value) bool {
	if v.kind() != operand.kind() {
		return comparator == otsprotocol.ComparatorType_CT_NOT_EQUAL
	}
	order := v.compare(operand)
	switch comparator {
	case otsprotocol.ComparatorType_CT_EQUAL:
		return order == 0
	case otsprotocol.ComparatorType_CT_NOT_EQUAL:
		return order != 0
	case otsprotocol.ComparatorType_CT_GREATER_THAN:
		return order > 0
	case otsprotocol.ComparatorType_CT_GREATER_EQUAL:
		return order >= 0
	case otsprotocol.ComparatorType_CT_LESS_THAN:
		return order < 0
	}
	return order <= 0
}
