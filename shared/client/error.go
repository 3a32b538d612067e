package client

import (
	"errors"
	"fmt"
	"net/http"
)

// ErrorCode is a stable name for a kind of failure.
type ErrorCode string

// The kinds of failure.
const (
	CodeInvalid        ErrorCode = "invalid_request"
	CodeUnauthorized   ErrorCode = "unauthorized"
	CodeForbidden      ErrorCode = "forbidden"
	CodeNotFound       ErrorCode = "not_found"
	CodeUnknownProject ErrorCode = "unknown_project"
	CodeNotIndexed     ErrorCode = "not_indexed"
	CodeMethod         ErrorCode = "method_not_allowed"
	CodeConflict       ErrorCode = "conflict"
	CodeEventConflict  ErrorCode = "event_conflict"
	CodeSequenceGap    ErrorCode = "sequence_gap"
	CodeBudget         ErrorCode = "budget_too_small"
	CodeTooLarge       ErrorCode = "too_large"
	CodeRepository     ErrorCode = "repository_unreadable"
	CodeNoModel        ErrorCode = "model_needed"
	CodeRateLimited    ErrorCode = "rate_limited"
	CodeUnavailable    ErrorCode = "unavailable"
	CodeInternal       ErrorCode = "internal"
)

// Status returns the HTTP status that goes with the code.
func (c ErrorCode) Status() int {
	switch c {
	case CodeInvalid:
		return http.StatusBadRequest
	case CodeUnauthorized:
		return http.StatusUnauthorized
	case CodeForbidden:
		return http.StatusForbidden
	case CodeNotFound, CodeUnknownProject, CodeNotIndexed:
		return http.StatusNotFound
	case CodeMethod:
		return http.StatusMethodNotAllowed
	case CodeConflict, CodeEventConflict, CodeSequenceGap:
		return http.StatusConflict
	case CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case CodeRepository, CodeBudget, CodeNoModel:
		return http.StatusUnprocessableEntity
	case CodeRateLimited:
		return http.StatusTooManyRequests
	case CodeUnavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// An Error is an RFC 9457 problem.
type Error struct {
	Title  string    `json:"title"`
	Status int       `json:"status"`
	Code   ErrorCode `json:"code" doc:"A stable name for the kind of failure."`
	Detail string    `json:"detail" doc:"What went wrong, and what to do about it."`

	RetryAfter int `json:"retry_after,omitempty" doc:"With rate_limited, the seconds to wait, as in the header Retry-After."`
}

// Errorf returns an [*Error] of the given kind.
func Errorf(code ErrorCode, format string, args ...any) *Error {
	status := code.Status()
	return &Error{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }

// CodeOf returns the code of the [*Error] that err wraps. It returns
// [CodeInternal] for any other error, and "" for nil.
func CodeOf(err error) ErrorCode {
	if err == nil {
		return ""
	}
	if problem, ok := errors.AsType[*Error](err); ok {
		return problem.Code
	}
	return CodeInternal
}
