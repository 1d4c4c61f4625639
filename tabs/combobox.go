package tabs

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

// listGrace is how long an opened combobox may take to list its options before we search in it.
const listGrace = 250 * time.Millisecond

// optionList is what findOption in page/choices.js gives.
type optionList struct {
	Open       bool         `json:"open"`
	Searchable bool         `json:"searchable"`
	Multiple   bool         `json:"multiple"`
	Matches    []ariaOption `json:"matches"`
	Chosen     []described  `json:"chosen"`
	Labels     []string     `json:"labels"`
}

type ariaOption struct {
	described `json:",embed"`
	Chosen    bool `json:"chosen"`
}

// selectARIA works a combobox or listbox as a person does: it opens it, searches if the option is
// not listed, clicks the option, and checks that the choice shows.
func (r *run) selectARIA(ctx context.Context, p *prepared) error {
	var labels []string
	var list optionList
	for i := range *r.Value {
		if i > 0 && !list.Multiple && p.Subject.Role != "combobox" {
			return invalid("give one value", "%s takes exactly one option", p.name())
		}
		var err error
		if list, err = r.clickOption(ctx, p, i); err != nil {
			return err
		}
		option := list.Matches[0]
		if labels = append(labels, option.Name); option.Chosen {
			continue
		}
		if err := r.awaitChoice(ctx, p, option.described, true); err != nil && i == len(*r.Value)-1 {
			return unlessEffect(err)
		} else if err != nil {
			return err
		}
	}
	for _, other := range list.Chosen { // as with a <select>, the given options replace those chosen before
		if p.Subject.Role == "listbox" && !slices.Contains(labels, other.Name) {
			if err := r.unchoose(ctx, p, other); err != nil {
				return err
			}
		}
	}
	r.setChosen(labels, len(labels) != 1 || list.Multiple)
	return nil
}

// clickOption is revealOption and a click, unless the option is chosen already. A list that closes as the page is
// scrolled to the option is opened once more.
func (r *run) clickOption(ctx context.Context, p *prepared, index int) (list optionList, err error) {
	deadline := r.deadline
	for _, patience := range []time.Duration{2 * listGrace, time.Until(deadline)} {
		if list, err = r.revealOption(ctx, p, index); err != nil || list.Matches[0].Chosen {
			break
		}
		limit := time.Now().Add(min(patience, time.Until(deadline)))
		r.deadline = limit
		_, _, err = r.clickOn(ctx, r.ownTarget(p.doc, list.Matches[0].ID), prepareRequest{Step: "click"}, 1)
		r.deadline = deadline
		if err == nil || time.Now().Before(limit) && !protocol.HasCode(err, protocol.CodeStaleRef) {
			break
		}
	}
	return list, err
}

// revealOption makes one option show. The list that it returns has exactly one match.
func (r *run) revealOption(ctx context.Context, p *prepared, index int) (list optionList, err error) {
	choice, chooser := (*r.Value)[index], r.ownTarget(p.doc, p.Subject.ID)
	look := func(untouched bool) error {
		if err := p.doc.refreshInternals(ctx, 0); err != nil {
			return err
		}
		var found *optionList
		if err := p.doc.Call(ctx, "findOption", &found, p.Subject.ID, choice.option, untouched); err != nil {
			return err
		}
		if found == nil {
			return staleError(chooser.Ref, removed)
		}
		switch list = *found; len(list.Matches) {
		case 0:
			return r.optionError("noOption", p, index, list.Labels)
		case 1:
			return nil
		}
		var labels []string
		for _, option := range list.Matches {
			labels = append(labels, option.Name)
		}
		return r.optionError("optionAmbiguous", p, index, labels)
	}
	if err := look(true); !isNotYet(err) {
		return list, err
	}
	if !list.Open {
		if _, _, err := r.clickOn(ctx, chooser, prepareRequest{Step: "click"}, 1); err != nil {
			return list, err
		}
	}
	if list.Searchable && choice.text != nil {
		err := r.tab.retry(ctx, listGrace, func(time.Duration) error {
			err := look(false)
			if isNotYet(err) && len(list.Labels) > 0 {
				return errNotListed
			}
			return err
		})
		if !errors.Is(err, errNotListed) && !protocol.HasCode(err, protocol.CodeNotFound) {
			return list, err
		}
		if _, _, err := r.enter(ctx, chooser, choice.text.Value); err != nil {
			return list, err
		}
	}
	err = r.retry(ctx, func(time.Duration) error { return look(false) })
	return list, err
}

var errNotListed = errors.New("the option is not among those listed")

type choiceState struct {
	Holds bool   `json:"holds"`
	Shown string `json:"shown"`
}

func (r *run) readChoice(ctx context.Context, p *prepared, option described) (state choiceState, err error) {
	read, err := r.readAgain(ctx, p.doc, 0, "readChoice", &state, p.Subject.ID, option)
	if err == nil && !read {
		err = errLeaving
	}
	return state, err
}

func (r *run) awaitChoice(ctx context.Context, p *prepared, option described, wanted bool) error {
	return r.tab.retry(ctx, max(time.Until(r.deadline), listGrace), func(time.Duration) error {
		state, err := r.readChoice(ctx, p, option)
		if err == nil && state.Holds != wanted {
			return later(notChosen(p, state.Shown))
		}
		return err
	})
}

func (r *run) unchoose(ctx context.Context, p *prepared, option described) error {
	if state, err := r.readChoice(ctx, p, option); err != nil || !state.Holds {
		return err
	}
	if _, _, err := r.clickOn(ctx, r.ownTarget(p.doc, option.ID), prepareRequest{Step: "click"}, 1); err != nil {
		return err
	}
	return r.awaitChoice(ctx, p, option, false)
}
