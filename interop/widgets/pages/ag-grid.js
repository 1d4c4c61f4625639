import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community'

ModuleRegistry.registerModules([AllCommunityModule])
const main = document.querySelector('main')
main.style.height = '400px'
const grid = createGrid(main, {
  columnDefs: [{ field: 'name' }, { field: 'city', editable: true }],
  rowData: Array.from({ length: 1000 }, (_, i) => ({ name: `Person ${i}`, city: `City ${i}` })),
  rowSelection: { mode: 'multiRow' },
  rowHeight: 40,
})
window.state = () => grid.getSelectedRows()
