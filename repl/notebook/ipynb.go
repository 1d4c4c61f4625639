package notebook

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// metadataVersion is the format of what we keep under "tabrepl" in a notebook's metadata.
const metadataVersion = 1

type object = map[string]any

// lines is text that Jupyter keeps as one string or as a list of them.
type lines string

func (l *lines) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*string)(l))
	}
	var list []string
	err := json.UnmarshalDecode(decoder, &list)
	*l = lines(strings.Join(list, ""))
	return err
}

func (l lines) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, slices.Collect(strings.Lines(string(l))))
}

type jupyterFile struct {
	Format   int                       `json:"nbformat"`
	Metadata map[string]jsontext.Value `json:"metadata"`
	Cells    *[]struct {
		Kind        Kind                      `json:"cell_type"`
		ID          string                    `json:"id"`
		Source      *lines                    `json:"source"`
		Metadata    map[string]jsontext.Value `json:"metadata"`
		Attachments jsontext.Value            `json:"attachments"`
	} `json:"cells"`
}

// cellMetadata is our part of a cell's metadata.
type cellMetadata struct {
	Recorded []string `json:"recorded"`
}

func parseJupyter(text string) (*Notebook, error) {
	var file jupyterFile
	if err := json.Unmarshal([]byte(text), &file, protocol.JSONOptions()); err != nil {
		return nil, explain(text, err)
	}
	switch {
	case file.Format == 0:
		return nil, errors.New("it is JSON, but has no nbformat, so it is not a notebook")
	case file.Format != 4:
		return nil, fmt.Errorf("it is in nbformat %d, and tabrepl reads nbformat 4; open and save it in Jupyter", file.Format)
	case file.Cells == nil:
		return nil, errors.New("it has no list of cells")
	}
	if language := languageOf(file.Metadata); !isOurs(language) {
		return nil, fmt.Errorf("it is a notebook in %q, and tabrepl runs JavaScript", language)
	}
	n := &Notebook{metadata: file.Metadata}
	for i, read := range *file.Cells {
		if !slices.Contains([]Kind{Code, Markdown, Raw}, read.Kind) {
			return nil, fmt.Errorf("entry %d of its cells has the cell_type %q, not code, markdown or raw", i+1, read.Kind)
		}
		if read.Source == nil {
			return nil, fmt.Errorf("entry %d of its cells has no source", i+1)
		}
		var ours cellMetadata
		_ = json.Unmarshal(read.Metadata["tabrepl"], &ours, protocol.JSONOptions()) // only words for a failure
		n.Cells = append(n.Cells, &Cell{
			Kind: read.Kind, Source: strings.ReplaceAll(string(*read.Source), "\r\n", "\n"), Recorded: ours.Recorded,
			id: read.ID, metadata: read.Metadata, attachments: read.Attachments,
		})
	}
	return n, nil
}

// explain words a decoder's error for someone who has the file open in an editor.
func explain(text string, err error) error {
	line := func(offset int64) int { return strings.Count(text[:min(int(offset), len(text))], "\n") + 1 }
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("it is not valid JSON: line %d: %w", line(broken.ByteOffset), broken.Err)
	}
	if odd, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("it is not a notebook: line %d: %s is of the wrong type", line(odd.ByteOffset), cmp.Or(string(odd.JSONPointer), "the whole"))
	}
	return err
}

// languageOf is "" for a notebook that does not say.
func languageOf(metadata map[string]jsontext.Value) string {
	var kernel, info struct {
		Name     string `json:"name"`
		Language string `json:"language"`
	}
	_ = json.Unmarshal(metadata["kernelspec"], &kernel, protocol.JSONOptions()) // what is missing says nothing
	_ = json.Unmarshal(metadata["language_info"], &info, protocol.JSONOptions())
	return cmp.Or(kernel.Language, info.Name, kernel.Name)
}

func isOurs(language string) bool {
	return slices.Contains([]string{"", "javascript", "typescript", "js", "ts", "tabrepl"}, strings.ToLower(language))
}

// writeJupyter writes nbformat 4.5 as Jupyter lays it out, a cell at a time, so that only one image is in memory.
func (n *Notebook) writeJupyter(out *bufio.Writer) error {
	metadata := anyValues(n.metadata)
	metadata["kernelspec"] = object{"name": "tabrepl", "display_name": "tabrepl", "language": "javascript"}
	metadata["language_info"] = object{"name": "javascript", "mimetype": "text/javascript", "file_extension": ".js"}
	metadata["tabrepl"] = object{"version": metadataVersion}
	encoder := jsontext.NewEncoder(out, protocol.JSONOptions(), jsontext.WithIndent(" "))
	return json.MarshalEncode(encoder, struct {
		Cells    jupyterCells `json:"cells"`
		Metadata object       `json:"metadata"`
		Format   int          `json:"nbformat"`
		Minor    int          `json:"nbformat_minor"`
	}{n.Cells, metadata, 4, 5})
}

func anyValues(values map[string]jsontext.Value) object {
	copied := object{}
	for key, value := range values {
		copied[key] = value
	}
	return copied
}

type jupyterCells []*Cell

func (cells jupyterCells) MarshalJSONTo(encoder *jsontext.Encoder) error {
	validID := regexp.MustCompile(`^[\w-]{1,64}$`)
	taken := map[string]bool{}
	write := func(id string, cell object) error {
		for next := len(taken) + 1; taken[id] || !validID.MatchString(id); next++ {
			id = fmt.Sprintf("cell-%d", next)
		}
		taken[id], cell["id"] = true, id
		return json.MarshalEncode(encoder, cell)
	}
	err := encoder.WriteToken(jsontext.BeginArray)
	count := 0
	for _, cell := range cells {
		why, source := cell.leftOut()
		if err == nil && (cell.Source != "" || why == "") {
			if cell.Kind == Code {
				count++
			}
			err = write(cell.id, cell.jupyter(count))
		}
		if err == nil && why != "" {
			// Indented, all of it is a code block, in which nothing of a page's message is Markdown or HTML.
			note := "    " + strings.ReplaceAll(display.Plain("// "+why+"\n"+source), "\n", "\n    ")
			err = write("", object{"cell_type": Markdown, "metadata": object{}, "source": lines(note)})
		}
	}
	return cmp.Or(err, encoder.WriteToken(jsontext.EndArray))
}

func (c *Cell) jupyter(count int) object {
	metadata := anyValues(c.metadata)
	cell := object{"cell_type": c.Kind, "source": lines(c.Source), "metadata": metadata}
	if len(c.Recorded) > 0 {
		metadata["tabrepl"] = cellMetadata{Recorded: c.Recorded}
	}
	switch {
	case c.Kind != Code && c.attachments.Kind() == '{':
		cell["attachments"] = c.attachments
	case c.Kind == Code && c.Run == nil:
		maps.Copy(cell, object{"execution_count": nil, "outputs": []object{}})
	case c.Kind == Code:
		maps.Copy(cell, object{"execution_count": count, "outputs": outputsOf(c.Run, count)})
	}
	return cell
}

func outputsOf(run *protocol.Step, count int) (outputs []object) {
	var stream string
	var text strings.Builder
	endStream := func() {
		if text.Len() > 0 {
			outputs = append(outputs, object{"output_type": "stream", "name": stream, "text": lines(text.String())})
		}
		text.Reset()
	}
	for _, event := range run.Events {
		name := "stderr"
		if event.Kind == protocol.EventStdout {
			name = "stdout"
		}
		if name != stream || event.Kind == protocol.EventValue || event.Image != nil {
			endStream()
		}
		switch stream = name; {
		case event.Image != nil:
			outputs = append(outputs, imageOutput(*event.Image))
		case event.Kind == protocol.EventValue:
			data := object{"text/plain": lines(strings.TrimSuffix(plain(event), "\n"))}
			outputs = append(outputs, object{"output_type": "execute_result", "execution_count": count, "data": data, "metadata": object{}})
		default:
			text.WriteString(plain(event))
		}
	}
	endStream()
	// The error of statements that were left out is in their note.
	if failure := run.Result.Error; failure != nil && run.Rest == "" {
		outputs = append(outputs, object{
			"output_type": "error", "ename": cmp.Or(failure.Name, "Error"), "evalue": display.Plain(failure.Message),
			"traceback": strings.Split(strings.TrimSuffix(display.Failure(&run.Result), "\n"), "\n"),
		})
	}
	return outputs
}

func imageOutput(image protocol.Image) object {
	data := object{"text/plain": lines(fmt.Sprintf("[image] (%dx%d)", image.Width, image.Height))}
	if bytes, mediaType, err := display.ReadImage(image.Path); err == nil {
		data[mediaType] = bytes
	} else {
		data["text/plain"] = lines(fmt.Sprintf("[image] %v", err))
	}
	return object{"output_type": "display_data", "data": data, "metadata": object{}}
}
