package artifact

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// CheckData refuses wire JSON that holds what is not data: a function, a promise or a secret.
func CheckData(value schema.Value) error {
	for _, tag := range []string{protocol.TagFunction, protocol.TagSecret, protocol.TagOther} {
		if at := bytes.Index(value.Raw, []byte(protocol.TagPrefix+`"`+tag+`"`)); at >= 0 {
			found, _ := jsontext.NewDecoder(bytes.NewBuffer(value.Raw[at:]), protocol.JSONOptions()).ReadValue()
			return schema.NewValue("every part of the data", found, nil).Expected("plain data")
		}
	}
	return nil
}

// plainJSON writes wire JSON as JSON.stringify would, except where that drops data without a word.
func plainJSON(data schema.Value) (jsontext.Value, error) {
	if err := CheckData(data); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err := copyPlain(jsontext.NewEncoder(&out, protocol.JSONOptions()), data.Raw)
	return bytes.TrimSpace(out.Bytes()), err
}

func copyPlain(out *jsontext.Encoder, wire []byte) error {
	in := jsontext.NewDecoder(bytes.NewBuffer(wire), protocol.JSONOptions())
	next := func(prefix string) bool {
		return bytes.HasPrefix(bytes.TrimLeft(wire[in.InputOffset():], ",:"), []byte(prefix))
	}
	for {
		if next(protocol.TagPrefix) {
			var tagged protocol.Tagged
			if err := json.UnmarshalDecode(in, &tagged); err != nil {
				return err
			}
			if err := copyTagged(out, tagged); err != nil {
				return err
			}
			continue
		}
		token, err := in.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		container, tokens := in.StackIndex(in.StackDepth())
		if isName := container == '{' && tokens%2 == 1; isName && next(protocol.TagPrefix+`"`+protocol.TagUndefined+`"`) {
			err = in.SkipValue()
		} else {
			err = out.WriteToken(token)
		}
		if err != nil {
			return err
		}
	}
}

func copyTagged(out *jsontext.Encoder, tagged protocol.Tagged) error {
	var milliseconds int64
	switch text := strings.Trim(string(tagged.Value), `"`); {
	case tagged.Tag == protocol.TagBigInt || text == "-0":
		return out.WriteValue([]byte(strings.Replace(text, "-0", "0", 1)))
	case tagged.Tag == protocol.TagDate && text != "null" && json.Unmarshal(tagged.Value, &milliseconds) == nil:
		return out.WriteToken(jsontext.String(time.UnixMilli(milliseconds).UTC().Format("2006-01-02T15:04:05.000Z")))
	case tagged.Tag == protocol.TagRegExp:
		return out.WriteToken(jsontext.String("/" + tagged.Source + "/" + tagged.Flags))
	case slices.Contains([]string{protocol.TagSet, protocol.TagMap, protocol.TagError, protocol.TagBytes}, tagged.Tag):
		return copyPlain(out, tagged.Value)
	}
	return out.WriteToken(jsontext.Null)
}
