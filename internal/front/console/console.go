// Package console serves the pages that people open in a browser. They hold no data, and call the API for it.
package console

import "net/http"

// Handler serves the console at every path that the API does not take.
func Handler() http.Handler { return http.NotFoundHandler() }
