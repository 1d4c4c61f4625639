import Quill from 'quill'
import 'quill/dist/quill.snow.css'

const holder = document.querySelector('main').appendChild(document.createElement('div'))
const quill = new Quill(holder, { theme: 'snow', placeholder: 'Write here' })
quill.setText('old\ntext')
window.state = () => quill.getContents().ops
