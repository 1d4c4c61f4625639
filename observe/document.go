package observe

import "strings"

// Document is a rendered observation.
type Document struct {
	// Page is the title and address. Beyond says how much lies outside the viewport.
	Page, Beyond string
	Lines        []Line
}

// Line is one line of an observation, and where it stands.
type Line struct {
	Text    string
	Indent  int
	Region  string // the innermost, as "form e4"
	Heading string // the latest in that region
	// Top and Bottom are set on a line next to what is scrolled out of sight.
	Top, Bottom bool
	// runsOn prints the only line of a region after its label. A diff still compares the two apart.
	runsOn bool
}

// Render writes a capture as text. See docs/observing.md for the format.
func Render(c *Capture) *Document {
	dropRepeats(c.Nodes)
	w := &writer{}
	w.nodes(joinLinkItems(c.Nodes))
	w.endLine()
	return newDocument(c, w.lines)
}

func markEdges(lines []Line, extent *Extent) {
	if len(lines) > 0 && extent != nil {
		lines[0].Top = lines[0].Top || extent.Above > 0
		lines[len(lines)-1].Bottom = lines[len(lines)-1].Bottom || extent.Below > 0
	}
}

func newDocument(c *Capture, lines []Line) *Document {
	markEdges(lines, c.Extent)
	for _, omitted := range c.Omissions() {
		lines = append(lines, Line{Text: Note("%s", omitted)})
	}
	page := escapeURL(shorten(Sanitize(c.URL), 300))
	if title := strings.Join(strings.Fields(Sanitize(c.Title)), " "); title != "" {
		page = strings.ReplaceAll(escape(shorten(title, 200)), "·", `\·`) + beside + page
	}
	return &Document{Page: page, Beyond: c.Extent.String(), Lines: lines}
}

func (d *Document) header() string {
	if d.Beyond == "" {
		return d.Page
	}
	return d.Page + beside + d.Beyond
}

func (d *Document) String() string {
	var text strings.Builder
	header := d.header()
	size := len(header)
	for _, line := range d.Lines {
		size += 1 + line.Indent + len(line.Text)
	}
	text.Grow(size)
	text.WriteString(header)
	for _, line := range d.Lines {
		if line.runsOn {
			text.WriteByte(' ')
		} else {
			text.WriteString("\n" + strings.Repeat(" ", line.Indent))
		}
		text.WriteString(line.Text)
	}
	return text.String()
}
