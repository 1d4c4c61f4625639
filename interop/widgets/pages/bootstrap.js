import 'bootstrap'
import 'bootstrap/dist/css/bootstrap.css'

document.querySelector('main').innerHTML = `
  <button class="btn" data-bs-toggle="modal" data-bs-target=".modal">Edit</button>
  <button class="btn" id="publish">Publish</button>
  <div class="modal fade" tabindex="-1" aria-label="Edit title"><div class="modal-dialog"><div class="modal-content">
    <div class="form-floating"><input id="title" class="form-control" placeholder=" "><label for="title">Title</label></div>
    <button class="btn" data-bs-dismiss="modal">Done</button>
  </div></div></div>`
const published = []
document.querySelector('#publish').onclick = () => published.push(document.querySelector('#title').value)
window.state = () => published
