// Package testsite serves pages to tests, on loopback.
//
// A page on URL is of another site than one on OtherURL, so Chrome puts them in two processes.
package testsite

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
)

// Site serves the project's testdata folder, and the pages that tests add.
type Site struct {
	URL      string // http://127.0.0.1:PORT
	OtherURL string // http://localhost:PORT

	server *httptest.Server
	mux    *http.ServeMux
	last   atomic.Int64
}

// Dir returns the project's testdata folder.
func Dir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..", "testdata")
}

// New starts a site that serves dir, usually Dir() or a folder in it.
func New(dir string) *Site {
	s := &Site{mux: http.NewServeMux()}
	s.mux.Handle("/", http.FileServer(http.Dir(dir)))
	s.server = httptest.NewServer(s.mux)
	s.URL = s.server.URL
	s.OtherURL = s.Other(s.URL)
	return s
}

// Other returns the same address on the other site.
func (s *Site) Other(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }

// Handle serves a handler at a new address, and returns that address.
func (s *Site) Handle(handler http.HandlerFunc) string {
	path := fmt.Sprintf("/page-%d", s.last.Add(1))
	s.mux.Handle(path, handler)
	return s.URL + path
}

// Page serves HTML, after a doctype, at a new address, and returns that address.
func (s *Site) Page(html string) string {
	return s.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	})
}

// Close stops the site, and ends the requests that are still open.
func (s *Site) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}
