package api

import (
	"strings"

	"github.com/tabrepl/tabrepl/kernel/habits"
	"github.com/tabrepl/tabrepl/kernel/sites"
	"github.com/tabrepl/tabrepl/protocol/help"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

func helpMethods() []method {
	return []method{
		{
			Name: "help", Params: "topic?", Sync: true, AtOnce: true,
			Handler: func(c *Call, t topic) (string, error) { return Help(c.Session.Home, c.Cell.Dir, string(t)) },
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

// topic is a word, or what people also try: help(tab), help(tab.click).
type topic string

func (*topic) Forms() []any { return []any{"", schema.Function{}, (*tabs.Tab)(nil)} }

func (t *topic) Decode(v schema.Value) error {
	var function schema.Function
	switch {
	case v.Member("id").IsString():
		*t = "Tab"
	case v.Into(&function) == nil:
		*t = topic(strings.TrimPrefix(function.Source, "function "))
	default:
		return v.Into((*string)(t))
	}
	return nil
}

// Help is the one source of help text, for a client in the folder dir. It needs no session.
func Help(home, dir, topic string) (string, error) {
	saved := siteHelp(sites.In(home, dir), topic)
	text, err := help.New(Table()).Text(topic)
	if name := topic[strings.LastIndexByte(topic, '.')+1:]; err != nil && saved == "" {
		if spelled := habits.Explain(name); spelled != "" {
			return name + " does not exist in tabrepl. Write: " + spelled, nil
		}
	}
	if saved == "" {
		return text, err
	}
	return strings.TrimSpace(saved + "\n\n" + text), nil // a site may be named like one of our topics
}
