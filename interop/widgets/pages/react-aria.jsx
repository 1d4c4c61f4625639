// React Aria hides its inputs behind what it draws, and its virtual table takes no pointer while it scrolls.
import { useState } from 'react'
import * as Aria from 'react-aria-components'
import { createRoot } from 'react-dom/client'

const style = `.react-aria-Popover { background: white }
  .react-aria-SliderTrack { width: 300px; height: 30px }
  .react-aria-SliderThumb { width: 20px; height: 20px; top: 50%; background: gray }
  .react-aria-Table { width: 600px; height: 300px; overflow: auto }`
const users = Array.from({ length: 200 }, (_, i) => ({ id: i + 1 }))

function Form() {
  const [state, setState] = useState({ size: null, gift: false, news: true, volume: 3, picked: null })
  window.state = () => state
  const set = (key) => (value) => setState((old) => ({ ...old, [key]: value }))
  return (
    <>
      <style>{style}</style>
      <Aria.Select onChange={set('size')}>
        <Aria.Label>Size</Aria.Label>
        <Aria.Button>
          <Aria.SelectValue />
        </Aria.Button>
        <Aria.Popover>
          <Aria.ListBox>
            <Aria.ListBoxItem id="s">Small</Aria.ListBoxItem>
            <Aria.ListBoxItem id="l">Large</Aria.ListBoxItem>
          </Aria.ListBox>
        </Aria.Popover>
      </Aria.Select>
      <Aria.Checkbox onChange={set('gift')}>Gift wrap</Aria.Checkbox>
      <Aria.Switch defaultSelected onChange={set('news')}>
        Newsletter
      </Aria.Switch>
      <Aria.Slider aria-label="Volume" defaultValue={3} maxValue={10} onChange={set('volume')}>
        <Aria.SliderTrack>
          <Aria.SliderThumb />
        </Aria.SliderTrack>
      </Aria.Slider>
      <Aria.Virtualizer layout={Aria.TableLayout} layoutOptions={{ rowHeight: 30, headingHeight: 30 }}>
        <Aria.Table aria-label="Users">
          <Aria.TableHeader>
            <Aria.Column isRowHeader>Name</Aria.Column>
            <Aria.Column>Action</Aria.Column>
          </Aria.TableHeader>
          <Aria.TableBody items={users}>
            {({ id }) => (
              <Aria.Row>
                <Aria.Cell>User {id}</Aria.Cell>
                <Aria.Cell>
                  <Aria.Button onPress={() => set('picked')(id)}>Pick</Aria.Button>
                </Aria.Cell>
              </Aria.Row>
            )}
          </Aria.TableBody>
        </Aria.Table>
      </Aria.Virtualizer>
    </>
  )
}

createRoot(document.querySelector('main')).render(<Form />)
