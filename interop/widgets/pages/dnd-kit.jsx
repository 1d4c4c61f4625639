import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from '@dnd-kit/core'
import { arrayMove, SortableContext, useSortable } from '@dnd-kit/sortable'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'

function Item({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id })
  const style = { padding: 12, transition, transform: transform ? `translateY(${transform.y}px)` : undefined }
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  )
}

function List() {
  const [items, setItems] = useState(['Ann', 'Bob', 'Cy', 'Dee'])
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }))
  const move = ({ active, over }) => setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)))
  window.state = () => items
  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={move}>
      <SortableContext items={items}>
        {items.map((id) => (
          <Item key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  )
}
createRoot(document.querySelector('main')).render(<List />)
