package api

import (
	"strings"

	"github.com/tabrepl/tabrepl/kernel/sites"
	"github.com/tabrepl/tabrepl/protocol/help"
)

func helpMethods() []method {
	return []method{
		{
			Name: "help", Params: "topic?", Sync: true, AtOnce: true,
			Handler: func(c *Call, topic string) (string, error) { return Help(c.Session.Home, c.Cell.Dir, topic) },
			Doc:     "Gives short help on a guide, a method, a type, an error code or a saved site. With no topic, it lists them.",
			Example: `help('Tab.goto')`,
		},
		{
			Name: "showImage", Params: "image", Handler: showImage,
			Doc:     "Shows a PNG, JPEG, GIF or WebP image in the cell's output. It takes a path, a screenshot or bytes.",
			Example: `await showImage((await tab.screenshot()).path)`,
		},
	}
}

// Help is the one source of help text, for a client in the folder dir. It needs no session.
func Help(home, dir, topic string) (string, error) {
	saved := siteHelp(sites.In(home, dir), topic)
	text, err := help.New(Table()).Text(topic)
	if saved == "" {
		return text, err
	}
	return strings.TrimSpace(saved + "\n\n" + text), nil // a site may be named like one of our topics
}
