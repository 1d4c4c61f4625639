import { Editor } from '@tiptap/core'
import StarterKit from '@tiptap/starter-kit'

const editor = new Editor({
  element: document.querySelector('main'),
  extensions: [StarterKit],
  content: '<p>old</p><p>text</p>',
  editorProps: { attributes: { 'aria-label': 'Comment' } },
})
window.state = () => editor.getHTML()
