// Package fault sorts errors into the few kinds that a front end tells apart.
package fault

import (
	"errors"
	"fmt"
	"net/http"
)

// Kind says whose turn it is after an error.
type Kind string

// The kinds of error. One without a kind is [Internal].
const (
	Invalid     Kind = "invalid"     // wrong use: a bad argument, or input past a limit
	NotFound    Kind = "not_found"   // the thing named does not exist
	Conflict    Kind = "conflict"    // the state has moved on; read it again
	Denied      Kind = "denied"      // the caller may not do this
	Record      Kind = "record"      // the record is missing or cannot be read
	Unavailable Kind = "unavailable" // the store, git or an endpoint did not answer
	Busy        Kind = "busy"        // past a limit of rate; try again shortly
	Unknown     Kind = "unknown_key" // the caller has no key, or none that counts
	Internal    Kind = "internal"    // anything else
)

// ExitCode is what a command exits with after an error of this kind.
func (k Kind) ExitCode() int {
	switch k {
	case Invalid, NotFound, Denied, Unknown, Record:
		return 2
	default:
		return 1
	}
}

// HTTPStatus is what a server answers with after an error of this kind.
func (k Kind) HTTPStatus() int {
	switch k {
	case Invalid:
		return http.StatusBadRequest
	case Unknown:
		return http.StatusUnauthorized
	case Denied:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case Conflict:
		return http.StatusConflict
	case Record:
		return http.StatusUnprocessableEntity
	case Busy:
		return http.StatusTooManyRequests
	case Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

type kinded struct {
	error
	kind Kind
}

func (e kinded) Unwrap() error { return e.error }
func (e kinded) Kind() Kind    { return e.kind }

// Errorf is [fmt.Errorf] for an error of this kind. The message names the way out.
func (k Kind) Errorf(format string, args ...any) error {
	return kinded{fmt.Errorf(format, args...), k}
}

// KindOf returns the outermost kind in the chain of err.
func KindOf(err error) Kind {
	var k interface{ Kind() Kind }
	if errors.As(err, &k) {
		return k.Kind()
	}
	return Internal
}
