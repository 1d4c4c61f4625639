package tabs

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

// upload gives files to a file input, drops them on a zone that takes them, or else clicks the
// target and answers the file chooser that opens.
func (r *run) upload(ctx context.Context) error {
	paths, names := make([]string, len(*r.Files)), make([]string, len(*r.Files))
	for i, path := range *r.Files {
		if err := checkUpload(string(path)); err != nil {
			return err
		}
		paths[i], names[i] = string(path), filepath.Base(string(path))
	}
	p, err := r.prepare(ctx, r.Target, prepareRequest{Step: "upload"})
	if err != nil {
		return err
	}
	r.result.Value = names
	if p.Kind == "input" && len(paths) == 0 { // Chrome ignores an empty list
		r.touched = true
		_, err := r.finish(ctx, p, r.tab.Ready(ctx), "setDirectly", "")
		return err
	}
	if p.Kind == "input" {
		node, err := localID{p.doc, p.Subject.ID}.backendID(ctx)
		if err != nil {
			return err
		}
		return r.setFiles(ctx, p, p.doc.session, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: node})
	}
	if p.Kind == "zone" && len(paths) > 0 {
		if dropped, err := r.dropFiles(ctx, paths); dropped || err != nil {
			return err
		}
	}
	return r.chooseFiles(ctx, p, paths)
}

// checkUpload refuses a file that cannot be read, which Chrome would accept and send as empty.
func checkUpload(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return invalid("give a regular file", "%s is not a file that can be uploaded", path)
	}
	if err == nil {
		var file *os.File
		if file, err = os.Open(path); err == nil {
			return file.Close()
		}
	}
	var names []string
	entries, _ := os.ReadDir(filepath.Dir(path)) // only for the hint
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	hint := "a relative path starts from the folder of the client"
	if nearest := protocol.Nearest(filepath.Base(path), names); nearest != "" && os.IsNotExist(err) {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	return invalid(hint, "cannot upload the file: %v", err)
}

func (r *run) setFiles(ctx context.Context, p *prepared, s *cdp.Session, params dom.SetFileInputFilesParams) error {
	t := r.tab
	res, err := call(ctx, t, s, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: params.BackendNodeID})
	if err != nil {
		return err
	}
	has := map[string]bool{}
	for i := 0; i < len(res.Node.Attributes); i += 2 {
		has[res.Node.Attributes[i]] = true
	}
	if len(params.Files) > 1 && !has["multiple"] {
		return invalid("give one file", "%s takes one file, not %d", p.name(), len(params.Files))
	}
	for _, path := range params.Files {
		if info, err := os.Stat(path); err == nil && info.IsDir() != has["webkitdirectory"] {
			kind := map[bool]string{true: "a folder", false: "files"}[has["webkitdirectory"]]
			return invalid("give "+kind, "%s takes %s, and %s is not", p.name(), kind, path)
		}
	}
	if err := t.Ready(ctx); err != nil {
		return err
	}
	r.touched = true
	if err := t.await(ctx, cdp.Send(s, dom.SetFileInputFiles, params), nil); unlessEffect(err) != nil {
		return err
	}
	r.guards = []*Document{p.doc}
	_, err = r.finish(ctx, p, nil, "finish")
	return err
}

func (r *run) chooseFiles(ctx context.Context, p *prepared, paths []string) error {
	t := r.tab
	intercept := func(on bool) (sent []*cdp.Pending) {
		for _, s := range []*cdp.Session{t.session, p.doc.session} {
			sent = append(sent, cdp.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on}))
		}
		return sent
	}
	defer intercept(false)
	if err := t.awaitAll(ctx, intercept(true)...); err != nil {
		return err
	}
	if _, _, err := r.clickOn(ctx, r.Target, prepareRequest{Step: "click"}, 1); err != nil {
		return err
	}
	var s *cdp.Session
	opened, err := t.waitUpTo(ctx, max(time.Until(r.deadline), listGrace), func() bool {
		if r.activity.chooser != nil && t.frames[r.activity.chooser.FrameID] != nil {
			s = t.frames[r.activity.chooser.FrameID].session
		}
		return s != nil
	})
	if !opened {
		if err != nil && !isEffect(err) {
			return err
		}
		return fail(protocol.CodeValueMismatch, "name the file input, its button or its drop zone; if the click opened a menu, upload to the item in it; if the page takes drops anywhere, upload to 'body'",
			"%s was clicked, but opened no file chooser, and takes no dropped files", p.name())
	}
	node := locked(t, &r.activity.chooser).BackendNodeID
	if node == 0 {
		return fail(protocol.CodeValueMismatch, "use the page's drop zone or file input instead", "%s opened a system file picker, which cannot be answered", p.name())
	}
	return r.setFiles(ctx, p, s, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: node})
}

// dropFiles drags files over the target, and drops them only if it says that it takes them: on any
// other, Chrome would open the file.
func (r *run) dropFiles(ctx context.Context, paths []string) (bool, error) {
	t := r.tab
	g, err := r.aimAtGoal(ctx, r.Target, time.Until(r.deadline))
	if err != nil {
		return false, err
	}
	p := g.prepared
	if err := cmp.Or(p.doc.callBrief(ctx, "beginDrag", nil), p.doc.callBrief(ctx, "watchDrop", nil, p.Subject.ID), t.Ready(ctx)); err != nil {
		return false, err
	}
	const copyOperation = 1
	t.input.at = p.Points[0]
	t.input.drag.Store(&input.DragData{Files: paths, DragOperationsMask: copyOperation})
	defer t.endDrag()
	var state dropState
	for try := 0; try < 3 && err == nil && !state.Accepts; try++ { // a zone may put up an overlay that takes the drop
		err = cmp.Or(t.awaitAll(ctx, t.sendDrag("dragOver")), p.doc.callBrief(ctx, "readDrop", &state), t.Ready(ctx))
	}
	if err != nil || !state.Accepts {
		t.sendDrag("dragCancel")
		return false, err
	}
	ending := dragEnding{GoalID: p.Subject.ID, Point: g.local, Native: true, Accepted: true}
	if err := cmp.Or(p.doc.callBrief(ctx, "noteEnding", nil, ending), t.Ready(ctx)); err != nil {
		t.sendDrag("dragCancel")
		return false, err
	}
	r.touched = true
	if err := t.awaitAll(ctx, t.sendDrag("drop")); unlessEffect(err) != nil {
		return false, err
	}
	if dropped, err := r.awaitDrop(ctx, p); err != nil || !dropped {
		return false, err
	}
	if outcome, err := r.dragOutcome(ctx, p.doc); err != nil || outcome == "done" {
		return true, err
	}
	return false, fail(protocol.CodeValueMismatch, "name the file input, its button or its drop zone; if the effect comes late or does not show, pass until",
		"the files were dropped on %s, but nothing on the page changed", p.name())
}
