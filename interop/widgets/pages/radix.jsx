import * as Menu from '@radix-ui/react-dropdown-menu'
import * as Select from '@radix-ui/react-select'
import { createRoot } from 'react-dom/client'

const seen = []
window.state = () => seen
createRoot(document.querySelector('main')).render(
  <>
    <Menu.Root>
      <Menu.Trigger>Actions</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content>
          <Menu.Item onSelect={() => seen.push('archive')}>Archive</Menu.Item>
          <Menu.Item disabled>Delete</Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
    <Select.Root defaultValue="Apple" onValueChange={(value) => seen.push(value)}>
      <Select.Trigger aria-label="Fruit">
        <Select.Value />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content>
          <Select.Viewport>
            {['Apple', 'Pear', 'Plum'].map((fruit) => (
              <Select.Item key={fruit} value={fruit}>
                <Select.ItemText>{fruit}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  </>,
)
