import { basicSetup, EditorView } from 'codemirror'

const view = new EditorView({
  parent: document.querySelector('main'),
  doc: 'only some of these lines are rendered\n'.repeat(2000),
  extensions: [
    basicSetup,
    EditorView.contentAttributes.of({ 'aria-label': 'Code' }),
    EditorView.theme({ '&': { height: '200px' } }),
  ],
})
window.state = () => view.state.doc.toString()
