package api

import (
	"context"
	"io"

	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/emulation"
)

func emulationMethods() []method {
	return []method{
		{
			Name: "Tab.emulate", Params: "settings?", Handler: emulate,
			Doc: "Makes the tab pretend to be another device, place or connection, and gives all that it now pretends. " +
				"Each setting lasts until it is changed, across navigations and in frames. A setting of null ends it, and emulate(null) ends all.",
			Example: `await tab.emulate({device: 'iPhone 15', locale: 'de-DE', colorScheme: 'dark'}); await tab.emulate(null)`,
		},
		{
			Name: "Tab.pdf", Params: "options?", Handler: printPDF,
			Doc:     "Prints the page to a PDF file.",
			Example: `await tab.pdf({paper: 'A4', margins: '2cm', background: true})`,
		},
	}
}

func emulate(ctx context.Context, c *Call, t *tabs.Tab, change emulation.Change) (emulation.Emulation, error) {
	if len(c.Args) > 0 && string(c.Args[0]) == "null" {
		change = emulation.Reset()
	}
	return emulation.Emulate(ctx, t, change)
}

type pdfOptions struct {
	pathOption
	emulation.PDFOptions
}

func printPDF(ctx context.Context, c *Call, t *tabs.Tab, o pdfOptions) (SavedFile, error) {
	return c.saveStream(o.Path, "page-*.pdf", func(w io.Writer) error { return emulation.PDF(ctx, t, w, o.PDFOptions) })
}
