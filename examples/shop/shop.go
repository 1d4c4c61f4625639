// Package shop is the small web shop that the demo, the examples in help and the tests drive.
package shop

import (
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
)

//go:embed site
var site embed.FS

type product struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Price string `json:"price"`
	Stock int    `json:"stock"`
}

type order struct {
	ID       int    `json:"id"`
	Customer string `json:"customer"`
	Total    string `json:"total"`
}

var (
	products = []product{{1, "Blue kettle", "$32.00", 4}, {2, "Oak tray", "$18.50", 12}, {3, "Linen apron", "$24.00", 0}}
	orders   = []order{{101, "Ada", "$12.50"}, {102, "Bob", "$64.00"}, {103, "Bobby", "$18.50"}}
)

// Handler serves the shop. It keeps no state, so any number of visitors see the same shop.
func Handler() http.Handler {
	pages, _ := fs.Sub(site, "site") // the name is a constant
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(pages))
	mux.HandleFunc("GET /api/products", func(w http.ResponseWriter, r *http.Request) {
		found := []product{}
		for _, p := range products {
			if strings.Contains(strings.ToLower(p.Name), strings.ToLower(r.FormValue("q"))) {
				found = append(found, p)
			}
		}
		reply(w, map[string]any{"products": found})
	})
	mux.HandleFunc("GET /api/orders", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, map[string]any{"orders": orders})
	})
	mux.HandleFunc("POST /api/orders", func(w http.ResponseWriter, r *http.Request) {
		reply(w, order{ID: 104, Customer: r.FormValue("name")})
	})
	mux.HandleFunc("GET /orders.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="orders.csv"`)
		fmt.Fprintln(w, "order,customer,total")
		for _, o := range orders {
			fmt.Fprintf(w, "%d,%s,%s\n", o.ID, o.Customer, o.Total)
		}
	})
	return mux
}

func reply(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, value) // the visitor has left
}
