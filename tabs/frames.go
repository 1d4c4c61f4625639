package tabs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// FrameInfo describes a frame. It can be given as a target's frame.
type FrameInfo struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	Name     string `json:"name"`
	Title    string `json:"title,omitzero" doc:"of its iframe element"`
	Ref      string `json:"ref,omitzero" doc:"of its iframe element"`
	ParentID string `json:"parentId,omitzero"`
	Visible  bool   `json:"visible"`

	frame *Frame
}

// FrameTarget says which frame is meant: its id, name or title, part of its URL, an entry of
// frames(), or a target for its iframe element. False means the page, and none of its frames.
type FrameTarget struct {
	text    string
	url     *schema.Pattern
	element *Target
	none    bool
}

type frameByURL struct {
	URL schema.Pattern `json:"url"`
}

// Forms implements schema.Custom.
func (*FrameTarget) Forms() []any {
	return []any{"", schema.RegExp{}, FrameInfo{}, frameByURL{}, Locator{}, false}
}

// Decode implements schema.Custom.
func (f *FrameTarget) Decode(v schema.Value) error {
	switch {
	case v.IsString():
		return v.Into(&f.text)
	case string(v.Raw) == "false":
		f.none = true
		return nil
	case v.Member("ref").IsObject():
		return v.Into(&f.element)
	case v.Tag() == protocol.TagRegExp:
		return v.Into(&f.url)
	case v.Member("id").IsString():
		return v.Member("id").Into(&f.text)
	case !v.Member("url").IsUndefined():
		var by frameByURL
		f.url = &by.URL
		return v.Into(&by)
	case v.Member("name").IsString() && v.Member("role").IsUndefined():
		return v.Member("name").Into(&f.text)
	}
	return v.Into(&f.element)
}

func (f *FrameTarget) String() string {
	switch {
	case f.none:
		return "false"
	case f.element != nil:
		return f.element.String()
	case f.url != nil:
		return f.url.String()
	}
	return quote(f.text)
}

// DescribeFrames lists the page and its frames, each before those in it.
func (t *Tab) DescribeFrames(ctx context.Context) (list []FrameInfo, err error) {
	var add func(info FrameInfo) error
	add = func(info FrameInfo) error {
		f := info.frame
		info.ID, info.URL, info.Name = string(f.id), f.URL(), f.Name()
		list = append(list, info)
		if len(f.Children()) == 0 || !f.answers(ctx) {
			return nil
		}
		d, err := f.Document(ctx)
		if err != nil {
			return err
		}
		children, owners, err := f.owners(ctx)
		if err != nil {
			return err
		}
		var elements []struct {
			described `json:",embed"`
			Visible   bool `json:"visible"`
		}
		if err := d.Call(ctx, "describeOwners", &elements, owners...); err != nil {
			return err
		}
		for i, e := range elements {
			child := FrameInfo{frame: children[i], Title: e.Name, Ref: t.refs().ref(d, e.ID), ParentID: info.ID, Visible: info.Visible && e.Visible}
			if err := add(child); err != nil {
				return err
			}
		}
		return nil
	}
	err = t.retry(ctx, actionTimeout, func(time.Duration) error {
		list = nil
		return add(FrameInfo{frame: t.main, Visible: true})
	})
	return list, err
}

// framesFor returns the frames that match in the first way that any does.
func (t *Tab) framesFor(ctx context.Context, wanted *FrameTarget) ([]*Frame, error) {
	if wanted.none {
		return []*Frame{t.main}, nil
	}
	all, err := t.DescribeFrames(ctx)
	if err != nil {
		return nil, err
	}
	element, url := wanted.element, wanted.url
	if wanted.text != "" {
		element, url = new(ParseTarget(wanted.text)), &schema.Pattern{Text: wanted.text}
	}
	keep := func(among []FrameInfo, test func(FrameInfo) bool) (frames []*Frame) {
		for _, info := range among {
			if test(info) {
				frames = append(frames, info.frame)
			}
		}
		return frames
	}
	if text := wanted.text; text != "" {
		if frames := keep(all, func(f FrameInfo) bool { return f.ID == text || f.Name == text || strings.EqualFold(f.Title, text) }); frames != nil {
			return frames, nil
		}
	}
	if element != nil {
		found, err := t.Find(ctx, *element)
		if err != nil && (wanted.text == "" || !protocol.HasCode(err, protocol.CodeInvalidArgument)) {
			return nil, err
		}
		if frames := keep(all, func(f FrameInfo) bool {
			return slices.ContainsFunc(found, func(e Found) bool { return e.Ref == f.Ref })
		}); frames != nil {
			return frames, nil
		}
	}
	if url != nil {
		matches, err := url.Matcher()
		if err != nil {
			return nil, err
		}
		// The page's own URL often holds that of its frames, so it comes last.
		for _, among := range [][]FrameInfo{all[1:], all[:1]} {
			if frames := keep(among, func(f FrameInfo) bool { return matches(f.URL) }); frames != nil {
				return frames, nil
			}
		}
	}
	return nil, later(fail(protocol.CodeNotFound, "see tab.frames()", "no frame matches %s", wanted).WithDetails(map[string]any{"candidates": all[1:]}))
}

func (t *Tab) frameFor(ctx context.Context, wanted *FrameTarget) (*Frame, error) {
	frames, err := t.framesFor(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if len(frames) > 1 {
		return nil, fail(protocol.CodeAmbiguous, "pass an entry of tab.frames()", "%d frames match %s", len(frames), wanted)
	}
	return frames[0], nil
}

// owners returns the child frames, and their elements as arguments for Call.
func (f *Frame) owners(ctx context.Context) (children []*Frame, owners []any, err error) {
	for _, child := range f.Children() {
		owner, err := child.Owner(ctx)
		if _, refused := errors.AsType[*cdp.Error](err); refused || errors.Is(err, ErrDocumentGone) {
			continue // it has just been removed
		} else if err != nil {
			return nil, nil, err
		}
		children, owners = append(children, child), append(owners, owner)
	}
	return children, owners, nil
}

// isShown reports whether a child frame's element is visible, as far as its parent will say.
func (f *Frame) isShown(ctx context.Context) bool {
	var elements []struct {
		Visible bool `json:"visible"`
	}
	owner, err := f.Owner(ctx)
	return err == nil && f.Parent().Call(ctx, "describeOwners", &elements, owner) == nil && elements[0].Visible
}

// eachOwner visits the iframe elements around the document, innermost first.
func (d *Document) eachOwner(ctx context.Context, visit func(parent *Document, owner Handle) error) error {
	f := d.Frame()
	if f == nil {
		return ErrDocumentGone
	}
	for ; f.Parent() != nil; f = f.Parent() {
		parent, err := f.Parent().Document(ctx)
		if err != nil {
			return err
		}
		owner, err := f.Owner(ctx)
		if err != nil {
			return err
		}
		if err := visit(parent, owner); err != nil {
			return err
		}
	}
	return nil
}

// answers reports whether a frame can be searched: one in a process of its own may be stuck alone.
func (f *Frame) answers(ctx context.Context) bool {
	t := f.tab
	s := locked(t, &f.session)
	return s == t.session || t.answersWithin(ctx, s, max(frameGrace, t.browser.options.MinPatience))
}

// shownDocuments returns the documents of the page and of its visible frames, as far as they answer.
func (t *Tab) shownDocuments(ctx context.Context) (documents []*Document) {
	frames, _ := t.DescribeFrames(ctx) // the next call on the tab reports what is wrong with it
	for _, info := range frames {
		if info.Visible && info.frame.answers(ctx) {
			if d, err := info.frame.Document(ctx); err == nil {
				documents = append(documents, d)
			}
		}
	}
	return documents
}
