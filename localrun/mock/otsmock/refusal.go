package otsmock

import (
	"fmt"
	"net/http"
)

// A refusal is an error as the service words it.
type refusal struct {
	status     int
	code, text string
}

func (r refusal) Error() string { return r.code + ": " + r.text }

var (
	errBusy        = refusal{http.StatusServiceUnavailable, "OTSServerBusy", "Server is busy."}
	errCondition   = refusal{http.StatusForbidden, "OTSConditionCheckFail", "Condition check failed."}
	errNoTable     = refusal{http.StatusNotFound, "OTSObjectNotExist", "Requested table does not exist."}
	errTableExists = refusal{http.StatusConflict, "OTSObjectAlreadyExist", "Requested table already exists."}
	errNotReady    = refusal{http.StatusNotFound, "OTSTableNotReady", "The table is not ready."}
	errTooFrequent = refusal{http.StatusForbidden, "OTSQuotaExhausted", "Too frequent table operations."}
	errTableQuota  = refusal{http.StatusForbidden, "OTSQuotaExhausted", "Number of tables exceeded the quota."}
	errKeySchema   = refusal{http.StatusBadRequest, "OTSInvalidPK", "Primary key schema mismatch."}
	errRowSize     = refusal{http.StatusBadRequest, "OTSOutOfRowSizeLimit", "The total data size of columns in one row exceeded the limit."}
	errColumnCount = refusal{http.StatusBadRequest, "OTSOutOfColumnCountLimit", "The number of columns in one row exceeded the limit."}
	errBodySize    = refusal{http.StatusRequestEntityTooLarge, "OTSRequestBodyTooLarge", "The size of POST data is too large."}
	errMethod      = refusal{http.StatusMethodNotAllowed, "OTSMethodNotAllowed", "Only POST method for requests is supported."}
)

func invalid(format string, args ...any) error {
	return refusal{http.StatusBadRequest, "OTSParameterInvalid", fmt.Sprintf(format, args...)}
}

func denied(text string) error { return refusal{http.StatusForbidden, "OTSAuthFailed", text} }

func unsupported(what string) error {
	return refusal{http.StatusBadRequest, "OTSUnsupportOperation", "The mock does not implement " + what + "."}
}
