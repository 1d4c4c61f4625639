// Code generated from the method table by go generate. DO NOT EDIT.

declare namespace tabrepl {
  interface Tab {
    readonly id: string
    readonly name: string
    /**
     * Gives the tab to the user, open and as it is. Its handle and refs stop working.
     * @example
     * await (await browser.tabs.new()).release()
     */
    release(): Promise<void>
    /**
     * Brings the tab forward for a person, as for a CAPTCHA or a second factor, and waits until a condition holds, with the cell's deadline paused. In a headless browser it throws input_required.
     * @example
     * await tab.handoff('Please sign in', {until: {url: /./}}).catch(error => error.code)
     */
    handoff(message: string, options?: {until?: Condition, timeoutMs?: number}): Promise<void>
    /**
     * Goes to a URL and waits for DOMContentLoaded. An HTTP error is a status; a network error throws navigation_failed. A bare host gets https://, and /path is relative to the current page.
     * @example
     * await tab.goto('/')
     */
    goto(url: string, options?: NavigateOptions): Promise<Navigation>
    /**
     * Goes back one step in the tab's history.
     * @example
     * await tab.goto('/?again'); await tab.back()
     */
    back(options?: NavigateOptions): Promise<Navigation>
    /**
     * Goes forward one step in the tab's history.
     * @example
     * await tab.goto('/?again'); await tab.back(); await tab.forward()
     */
    forward(options?: NavigateOptions): Promise<Navigation>
    /**
     * Loads the page again. It also revives a crashed or unresponsive page.
     * @example
     * await tab.reload()
     */
    reload(options?: NavigateOptions): Promise<Navigation>
    /**
     * Gives the address of the page. It works while the page is stuck or shows a dialog.
     * @example
     * await tab.url()
     */
    url(): Promise<string>
    /**
     * Gives the title of the page.
     * @example
     * await tab.title()
     */
    title(): Promise<string>
    /**
     * Closes the tab, whatever state it is in. Closing it again does nothing.
     * @example
     * await (await browser.tabs.new()).close()
     */
    close(): Promise<void>
    /**
     * Runs a function or source text in the page, and gives its awaited value. It cannot see the cell's variables: pass them as arg. Dates, Maps, Sets, NaN and undefined come back as they are.
     * @example
     * await tab.evaluate(selector => document.querySelectorAll(selector).length, {arg: 'a'})
     */
    evaluate(fnOrSource: ((...args: any[]) => any) | string, options?: EvaluateOptions): Promise<any>
    dialog: {
      /**
       * Accepts the open confirm or prompt, and reports what the page did next. text answers a prompt.
       * @example
       * await tab.evaluate(() => prompt('Name?')).catch(() => tab.dialog.accept('Ada'))
       */
      accept(text?: string | number | Secret): Promise<Effects>
      /**
       * Cancels the open confirm or prompt.
       * @example
       * await tab.evaluate(() => confirm('Delete?')).catch(() => tab.dialog.dismiss())
       */
      dismiss(): Promise<Effects>
    }
    /**
     * Shows the page as text, with a ref for each control and region. It covers the viewport unless viewport is false, and pages at 12,000 characters: observe(result.next) continues. diff gives only what changed.
     * @example
     * await tab.observe({viewport: false})
     */
    observe(options?: ObserveOptions): Promise<Observation>
    /**
     * Waits up to 2 s for requests to end and the page to stop changing. Clocks and spinners do not hold it, and it never throws.
     * @example
     * await tab.settle()
     */
    settle(): Promise<Settlement>
    /**
     * Gives the rendered page as Markdown, text or HTML, with frames, shadow roots and field values. text is whole unless maxChars is given; only its printing is paged.
     * @example
     * await tab.read({target: {role: 'main'}})
     */
    read(options?: ReadOptions): Promise<Reading>
    /**
     * Gives the rows of an HTML or ARIA table as objects keyed by header. Spans are resolved, and cells stay strings. Without a target the page must have one table. One that is seen to be partly rendered is scrolled through, unless scroll is false.
     * @example
     * await tab.evaluate(() => { document.body.innerHTML = '<table><tr><th>Item<th>Price<tr><td>Kettle<td>$40</table>' }); await tab.table()
     */
    table(target?: Target | Scrolling, options?: Scrolling): Promise<{[key: string]: string}[]>
    /**
     * Saves a picture of the viewport, an element, a clip or the full page. Its longest edge is at most 1568 px. The image's point (px, py) is clicked at {x: x + px / scale, y: y + py / scale}.
     * @example
     * await tab.screenshot({annotate: true})
     */
    screenshot(options?: {target?: Target, fullPage?: boolean, clip?: Box, format?: 'png' | 'jpeg', quality?: number, annotate?: boolean, path?: string}): Promise<Screenshot>
    /**
     * Lists all that a target matches now, in every frame and shadow root, hidden elements too. Each entry is a target.
     * @example
     * await tab.find({role: 'link'})
     */
    find(target: Target): Promise<Found[]>
    /**
     * Does one action with real input, and reads its outcome back. It waits until the target is present, enabled, still and reachable, and reports the navigation, tabs, download or dialog that it caused.
     * @example
     * await tab.act({action: 'hover', target: {role: 'link', nth: 0}})
     */
    act(action: Action): Promise<ActResult>
    /**
     * Clicks an element, at a point clear of the controls inside it. If anything else would get the click, nothing does, and it throws covered.
     * @example
     * await tab.click({role: 'link', nth: 0})
     */
    click(target: Target, options?: ActOptions): Promise<ActResult>
    /**
     * Double-clicks an element.
     * @example
     * await tab.dblclick({role: 'heading', nth: 0})
     */
    dblclick(target: Target, options?: ActOptions): Promise<ActResult>
    /**
     * Moves the pointer onto an element.
     * @example
     * await tab.hover({role: 'link', nth: 0})
     */
    hover(target: Target, options?: ActOptions): Promise<ActResult>
    /**
     * Gives an element the keyboard's focus.
     * @example
     * await tab.focus({role: 'link', nth: 0})
     */
    focus(target: Target, options?: ActOptions): Promise<ActResult>
    /**
     * Replaces the text of a field or editor in one step. It succeeds if the field then holds the value, or the page's own formatting of it. Date, range and colour inputs are set directly.
     * @example
     * await tab.fill({label: 'Search'}, 'tea')
     */
    fill(target: Target, value: string | number | Secret, options?: ActOptions): Promise<ActResult>
    /**
     * Types text key by key, after what the field holds. With text alone, it goes to the focused field.
     * @example
     * await tab.type({label: 'Search'}, 'tea')
     */
    type(target: Target | string | number | Secret, value?: string | number | Secret | ActOptions, options?: ActOptions): Promise<ActResult>
    /**
     * Presses a key or a chord, such as Enter or Control+a. With keys alone, they go to the focused element.
     * @example
     * await tab.press({label: 'Search'}, 'Control+a'); await tab.press('Backspace')
     */
    press(target: Target | string | number | Secret, keys?: string | number | Secret | ActOptions, options?: ActOptions): Promise<ActResult>
    /**
     * Chooses an option of a select, or of an ARIA combobox or listbox, by its label or else its value. A list chooses several.
     * @example
     * await tab.select({role: 'combobox'}, {index: 1})
     */
    select(target: Target, value: Choice | Choice[], options?: ActOptions): Promise<ActResult>
    /**
     * Turns a checkbox, radio button or switch on, with a click unless it is on already.
     * @example
     * await tab.check({role: 'checkbox', nth: 0})
     */
    check(target: Target, options?: ActOptions): Promise<ActResult>
    /**
     * Turns a checkbox or switch off, with a click unless it is off already.
     * @example
     * await tab.uncheck({role: 'checkbox', nth: 0})
     */
    uncheck(target: Target, options?: ActOptions): Promise<ActResult>
    /**
     * Gives files to a file input, to a button that opens a file chooser, or to a drop zone.
     * @example
     * await tab.evaluate(() => { document.body.innerHTML = '<input type=file>' }); await tab.upload('input', await artifact('note.txt', 'hello'))
     */
    upload(target: Target, files: string | string[], options?: ActOptions): Promise<ActResult>
    /**
     * Drags an element onto another, or to a point. It works native drag and drop, and drags that a page follows by the pointer.
     * @example
     * const [{box}] = await tab.find('h1'), y = box.y + box.height / 2
     * await tab.drag({x: box.x + 1, y}, {x: box.x + 80, y})   // selects text
     */
    drag(target: Target, to: Target, options?: ActOptions): Promise<ActResult>
    /**
     * Scrolls the page, or the pane of a target, by a distance or to a position. With a target alone, it brings that into view.
     * @example
     * await tab.scroll({to: 'bottom'})
     */
    scroll(target?: Target | {by?: Offset, to?: Destination, button?: 'left' | 'right' | 'middle', modifiers?: string | string[], delayMs?: number, dialog?: DialogAnswer, until?: Condition, allowChanged?: boolean, timeoutMs?: number}, options?: {by?: Offset, to?: Destination, button?: 'left' | 'right' | 'middle', modifiers?: string | string[], delayMs?: number, dialog?: DialogAnswer, until?: Condition, allowChanged?: boolean, timeoutMs?: number}): Promise<ActResult>
    /**
     * Waits until all parts of a condition hold, across navigations. Otherwise it throws expectation_failed, with expected and actual.
     * @example
     * await tab.expect({target: {role: 'heading', nth: 0}, notText: 'Error'})
     */
    expect(condition: Condition, options?: {timeoutMs?: number}): Promise<void>
    /**
     * Lists the page and its frames. An entry can be the frame of a target or of evaluate.
     * @example
     * await tab.frames()
     */
    frames(): Promise<FrameInfo[]>
    cdp: {
      /**
       * Gives {backendNodeId} for an element, as raw CDP commands take it.
       * @example
       * await tab.cdp.send('DOM.getBoxModel', await tab.cdp.node({role: 'heading', nth: 0}))
       */
      node(target: Target): Promise<Node>
      /**
       * Sends any DevTools Protocol command to the page. Raw CDP is outside the file fence.
       * @example
       * await tab.cdp.send('Page.getLayoutMetrics')
       */
      send(method: string, params?: any): Promise<any>
      /**
       * Gives the parameters of the page's next CDP event of this name. Call it before what causes the event, and await it after.
       * @example
       * const loaded = tab.cdp.waitFor('Page.loadEventFired'); await tab.reload(); await loaded
       */
      waitFor(event: string, options?: {predicate?: ((...args: any[]) => any), timeoutMs?: number}): Promise<any>
      /**
       * Calls fn with the parameters of each CDP event of this name, until the subscription's off().
       * @example
       * const loads = await tab.cdp.on('Page.loadEventFired', e => console.log(e)); await loads.off()
       */
      on(event: string, fn: ((...args: any[]) => any)): Promise<Subscription>
    }
    mouse: {
      /**
       * Moves the pointer to a point of the viewport. Unlike the actions, mouse and keyboard check nothing.
       * @example
       * await tab.mouse.move(100, 100, {steps: 5})
       */
      move(x: number, y: number, options?: {steps?: number}): Promise<Effects>
      /**
       * Presses a mouse button where the pointer is.
       * @example
       * await tab.mouse.down(); await tab.mouse.up()
       */
      down(options?: MouseOptions): Promise<Effects>
      /**
       * Releases a mouse button.
       * @example
       * await tab.mouse.down(); await tab.mouse.up()
       */
      up(options?: MouseOptions): Promise<Effects>
      /**
       * Clicks whatever is at a point of the viewport.
       * @example
       * await tab.mouse.click(1, 1)
       */
      click(x: number, y: number, options?: MouseOptions): Promise<Effects>
      /**
       * Turns the wheel where the pointer is, and waits for the scrolling to end.
       * @example
       * await tab.mouse.wheel(0, 300)
       */
      wheel(deltaX: number, deltaY: number): Promise<Effects>
    }
    keyboard: {
      /**
       * Presses a key and holds it. A cell that is stopped lets go of it.
       * @example
       * await tab.keyboard.down('Shift'); await tab.keyboard.up('Shift')
       */
      down(key: string): Promise<Effects>
      /**
       * Releases a key.
       * @example
       * await tab.keyboard.down('Shift'); await tab.keyboard.up('Shift')
       */
      up(key: string): Promise<Effects>
      /**
       * Presses and releases a key or a chord, wherever the focus is.
       * @example
       * await tab.keyboard.press('Tab')
       */
      press(keys: string, options?: {delayMs?: number}): Promise<Effects>
      /**
       * Types text key by key, wherever the focus is, and reads nothing back.
       * @example
       * await tab.focus({label: 'Search'}); await tab.keyboard.type('tea')
       */
      type(text: string | number | Secret, options?: {delayMs?: number}): Promise<Effects>
      /**
       * Inserts text at the caret in one step, with no key events.
       * @example
       * await tab.focus({label: 'Search'}); await tab.keyboard.insertText('tea')
       */
      insertText(text: string | number | Secret): Promise<Effects>
    }
    console: {
      /**
       * Gives the console messages, uncaught errors and browser warnings since the last read, from the page, its frames and its workers. Messages of other levels stay for a later read.
       * @example
       * await tab.evaluate(() => console.warn('low stock', {left: 2})); await tab.console.read({level: 'warning'})
       */
      read(options?: ReadOptions2): Promise<Messages>
    }
    network: {
      /**
       * Lists the requests of the page, its frames and its workers, oldest first and across navigations. Pass the result's cursor to get only later ones.
       * @example
       * await tab.network.list({filter: '/api/'})
       */
      list(options?: ListOptions): Promise<Requests>
      /**
       * Gives a request's headers, bodies, timing, redirects and failure, or the messages of a WebSocket or event stream. Cookies, authorization and sent passwords are masked unless reveal is set.
       * @example
       * const {entries} = await tab.network.list({type: 'document'}); await tab.network.detail(entries[0])
       */
      detail(entry: NetworkEntry | number, options?: {reveal?: boolean, timeoutMs?: number}): Promise<RequestDetail>
      /**
       * Answers, changes or aborts the requests whose URL matches a glob or RegExp, until the subscription's off(). A function gets {url, method, type, headers, body} and gives a reply, or nothing to let the request pass; if it throws, the request fails. The latest route comes first.
       * @example
       * const mock = await tab.network.route('**\/api/products', {json: {products: []}}); await tab.reload(); await mock.off()
       */
      route(pattern: string | RegExp, reply: RouteReply | ((...args: any[]) => any)): Promise<Subscription>
      /**
       * Fails the requests whose URL matches a glob or RegExp, before they are sent, until the subscription's off().
       * @example
       * const blocked = await tab.network.block(['*.{png,jpg}', 'ads.example']); await blocked.off()
       */
      block(patterns: string | RegExp | (string | RegExp)[]): Promise<Subscription>
      /**
       * Ends the tab's routes and blocks that have this pattern, or all of them, and gives how many.
       * @example
       * await tab.network.block('*.css'); await tab.network.unroute()
       */
      unroute(pattern?: string | RegExp): Promise<number>
      /**
       * Adds headers to the tab's requests, in place of those set before. Secrets, cookies and authorization go only to the page's origin (in a blank tab, its first page's), or to those in origin.
       * @example
       * await tab.network.setHeaders({'X-Debug': '1'}); await tab.reload(); await tab.network.setHeaders({})
       */
      setHeaders(headers: {[key: string]: string | number | Secret}, options?: HeaderOptions): Promise<void>
      /**
       * Answers HTTP authentication, such as Basic, for one origin. The password may be a secret; null takes the credentials away.
       * @example
       * await tab.network.authenticate({username: 'ada', password: 'lovelace'}); await tab.network.authenticate(null)
       */
      authenticate(credentials?: Credentials): Promise<void>
      /**
       * Saves the requests that list would give as a HAR 1.2 file, with their bodies. Cookies, authorization and sent passwords are masked unless reveal is set.
       * @example
       * await tab.network.har({filter: '/api/'})
       */
      har(options?: {path?: string, bodies?: boolean, reveal?: boolean, filter?: string | RegExp, method?: string, type?: 'document' | 'stylesheet' | 'image' | 'media' | 'font' | 'script' | 'texttrack' | 'xhr' | 'fetch' | 'prefetch' | 'eventsource' | 'websocket' | 'manifest' | 'signedexchange' | 'ping' | 'cspviolationreport' | 'preflight' | 'fedcm' | 'other' | ('document' | 'stylesheet' | 'image' | 'media' | 'font' | 'script' | 'texttrack' | 'xhr' | 'fetch' | 'prefetch' | 'eventsource' | 'websocket' | 'manifest' | 'signedexchange' | 'ping' | 'cspviolationreport' | 'preflight' | 'fedcm' | 'other')[], status?: number | number[], failed?: boolean, cursor?: number, limit?: number}): Promise<{path: string, bytes: number, entries: number, dropped: number}>
    }
    /**
     * Waits until a download is whole, and gives its path. It is kept with the session's files, under a safe name that no other has. With no download given, it takes the tab's latest, or waits for its next.
     * @example
     * const {download} = await tab.goto('/orders.csv'); await tab.download(download)
     */
    download(download?: Download | string, options?: {path?: string, onProgress?: ((...args: any[]) => any), timeoutMs?: number}): Promise<DownloadStatus>
    /**
     * Lists the downloads of the tab and its popups, with their progress.
     * @example
     * await tab.downloads()
     */
    downloads(): Promise<DownloadStatus[]>
    /**
     * Makes the tab pretend to be another device, place or connection, and gives all that it now pretends. Each setting lasts until it is changed, across navigations and in frames. A setting of null ends it, and emulate(null) ends all.
     * @example
     * await tab.emulate({device: 'iPhone 15', locale: 'de-DE', colorScheme: 'dark'}); await tab.emulate(null)
     */
    emulate(settings?: Change): Promise<Emulation>
    /**
     * Prints the page to a PDF file.
     * @example
     * await tab.pdf({paper: 'A4', margins: '2cm', background: true})
     */
    pdf(options?: {path?: string, paper?: string | {width: number | string, height: number | string}, landscape?: boolean, margins?: number | string | {top?: number | string, right?: number | string, bottom?: number | string, left?: number | string}, background?: boolean, scale?: number, pages?: string}): Promise<SavedFile>
    heap: {
      /**
       * Collects the page's garbage, and saves its heap as a .heapsnapshot file that DevTools opens. Secrets in it are not masked.
       * @example
       * await tab.heap.snapshot()
       */
      snapshot(options?: {path?: string}): Promise<SavedFile>
      /**
       * Counts the objects of a snapshot by constructor, largest first.
       * @example
       * await tab.heap.summary(await tab.heap.snapshot(), {limit: 5})
       */
      summary(snapshot: SavedFile | string, options?: Options): Promise<Summary>
      /**
       * Gives a node of a snapshot with its retainers, and the shortest path that keeps it alive. A constructor's name in place of an id means its newest object.
       * @example
       * await tab.heap.inspect(await tab.heap.snapshot(), 'Array')
       */
      inspect(snapshot: SavedFile | string, id: number | string | HeapNode): Promise<Inspection>
      /**
       * Gives the growth by constructor between two snapshots, with ids of new objects to inspect. It refuses snapshots from different browser runs.
       * @example
       * const before = await tab.heap.snapshot()
       * await tab.evaluate(() => { class Leak {}; window.kept = Array.from({length: 1000}, () => new Leak()) })
       * await tab.heap.compare(before, await tab.heap.snapshot(), {filter: 'Leak'})
       */
      compare(before: SavedFile | string, after: SavedFile | string, options?: Options): Promise<Comparison>
    }
    /**
     * Gives the current document's Core Web Vitals (LCP, CLS, INP) and its long tasks, in milliseconds.
     * @example
     * await tab.click({label: 'Gift wrap'}); await tab.vitals()
     */
    vitals(): Promise<Vitals>
    /**
     * Records a performance trace while a function of the cell's runs, and saves it as a file that DevTools opens.
     * @example
     * await tab.trace(() => tab.reload())
     */
    trace(fn: ((...args: any[]) => any), options?: {path?: string, screenshots?: boolean, categories?: string[]}): Promise<{path: string, bytes: number, complete: boolean}>
    tools: {
      /**
       * Lists the tools that the page offers through WebMCP or the devtoolstooldiscovery event. Their names and descriptions are the page's words.
       * @example
       * await tab.tools.list()
       */
      list(): Promise<PageTool[]>
      /**
       * Runs one of the page's tools, after checking args against its inputSchema, and gives its result.
       * @example
       * await tab.tools.call('find_products', {query: 'kettle'})
       */
      call(name: Key, args?: any): Promise<any>
    }
  }
  interface Subscription {
    readonly id: string
    readonly name: string
    /**
     * Ends a subscription.
     * @example
     * await (await tab.cdp.on('Page.loadEventFired', () => {})).off()
     */
    off(): Promise<void>
  }
  interface Secret {
    readonly id: string
    readonly name: string
  }
  type Condition = {
    /** alone, it must be visible */
    target?: Target
    /** a substring of, or a RegExp for, the visible text of the target or page */
    text?: string | RegExp
    notText?: string | RegExp
    /** a substring or a RegExp */
    url?: string | RegExp
    /** a substring or a RegExp */
    title?: string | RegExp
    /** the target's whole value, or a RegExp */
    value?: string | RegExp
    checked?: boolean
    /** false also holds if there is no such element */
    visible?: boolean
    enabled?: boolean
    /** of the target's visible matches */
    count?: number
    /** one that came since the last action or navigation began */
    response?: ResponsePattern
    /** runs in the page, as evaluate does, until it gives a truthy value */
    fn?: ((...args: any[]) => any) | string
    /** for fn */
    arg?: any
  }
  type Expectation = {
    /** alone, it must be visible */
    target?: Target
    /** a substring of, or a RegExp for, the visible text of the target or page */
    text?: string | RegExp
    notText?: string | RegExp
    /** a substring or a RegExp */
    url?: string | RegExp
    /** a substring or a RegExp */
    title?: string | RegExp
    /** the target's whole value, or a RegExp */
    value?: string | RegExp
    checked?: boolean
    /** false also holds if there is no such element */
    visible?: boolean
    enabled?: boolean
    /** of the target's visible matches */
    count?: number
    /** one that came since the last action or navigation began */
    response?: ResponsePattern
    /** runs in the page, as evaluate does, until it gives a truthy value */
    fn?: ((...args: any[]) => any) | string
    /** for fn */
    arg?: any
  }
  type Target = string | {
    /** such as e12, from an observation */
    ref?: string
    /** act on a ref even if its name or row has changed */
    allowChanged?: boolean
    role?: string
    /** a string matches whole, ignoring case, spacing and surrounding punctuation; a RegExp matches part */
    name?: string | RegExp
    label?: string | RegExp
    placeholder?: string | RegExp
    /** the smallest element that shows this text */
    text?: string | RegExp
    /** data-testid, or data-test-id, data-test, data-cy or data-qa */
    testid?: string | RegExp
    /** CSS, tried in each frame and shadow root */
    selector?: string
    xpath?: string
    /** CSS pixels in the viewport */
    x?: number
    y?: number
    /** only inside this element */
    within?: Target
    /** only if it holds this element */
    has?: Target
    /** only if its text holds this, ignoring case */
    hasText?: string | RegExp
    /** only in the row, list item or card whose first texts are these, each whole and exact; alone, that item */
    item?: string | string[]
    /** only under these headings, captions or outer items, each whole and exact */
    section?: string | string[]
    /** only in this frame and the frames in it; false is in no frame */
    frame?: FrameTarget
    /** which of the visible matches, from 0; -1 is the last */
    nth?: number
    /** of a heading */
    level?: number
    checked?: boolean
    selected?: boolean
    expanded?: boolean
    pressed?: boolean
    disabled?: boolean
  }
  type Locator = {
    /** such as e12, from an observation */
    ref?: string
    /** act on a ref even if its name or row has changed */
    allowChanged?: boolean
    role?: string
    /** a string matches whole, ignoring case, spacing and surrounding punctuation; a RegExp matches part */
    name?: string | RegExp
    label?: string | RegExp
    placeholder?: string | RegExp
    /** the smallest element that shows this text */
    text?: string | RegExp
    /** data-testid, or data-test-id, data-test, data-cy or data-qa */
    testid?: string | RegExp
    /** CSS, tried in each frame and shadow root */
    selector?: string
    xpath?: string
    /** CSS pixels in the viewport */
    x?: number
    y?: number
    /** only inside this element */
    within?: Target
    /** only if it holds this element */
    has?: Target
    /** only if its text holds this, ignoring case */
    hasText?: string | RegExp
    /** only in the row, list item or card whose first texts are these, each whole and exact; alone, that item */
    item?: string | string[]
    /** only under these headings, captions or outer items, each whole and exact */
    section?: string | string[]
    /** only in this frame and the frames in it; false is in no frame */
    frame?: FrameTarget
    /** which of the visible matches, from 0; -1 is the last */
    nth?: number
    /** of a heading */
    level?: number
    checked?: boolean
    selected?: boolean
    expanded?: boolean
    pressed?: boolean
    disabled?: boolean
  }
  type FrameTarget = string | RegExp | {
    id: string
    url: string
    name: string
    /** of its iframe element */
    title?: string
    /** of its iframe element */
    ref?: string
    parentId?: string
    visible: boolean
  } | {
    url: string | RegExp
  } | {
    /** such as e12, from an observation */
    ref?: string
    /** act on a ref even if its name or row has changed */
    allowChanged?: boolean
    role?: string
    /** a string matches whole, ignoring case, spacing and surrounding punctuation; a RegExp matches part */
    name?: string | RegExp
    label?: string | RegExp
    placeholder?: string | RegExp
    /** the smallest element that shows this text */
    text?: string | RegExp
    /** data-testid, or data-test-id, data-test, data-cy or data-qa */
    testid?: string | RegExp
    /** CSS, tried in each frame and shadow root */
    selector?: string
    xpath?: string
    /** CSS pixels in the viewport */
    x?: number
    y?: number
    /** only inside this element */
    within?: Target
    /** only if it holds this element */
    has?: Target
    /** only if its text holds this, ignoring case */
    hasText?: string | RegExp
    /** only in the row, list item or card whose first texts are these, each whole and exact; alone, that item */
    item?: string | string[]
    /** only under these headings, captions or outer items, each whole and exact */
    section?: string | string[]
    /** only in this frame and the frames in it; false is in no frame */
    frame?: FrameTarget
    /** which of the visible matches, from 0; -1 is the last */
    nth?: number
    /** of a heading */
    level?: number
    checked?: boolean
    selected?: boolean
    expanded?: boolean
    pressed?: boolean
    disabled?: boolean
  } | boolean
  type FrameInfo = {
    id: string
    url: string
    name: string
    /** of its iframe element */
    title?: string
    /** of its iframe element */
    ref?: string
    parentId?: string
    visible: boolean
  }
  type ResponsePattern = string | RegExp | {
    url?: string | RegExp
    status?: number
    method?: string
  }
  type ResponseFilter = {
    url?: string | RegExp
    status?: number
    method?: string
  }
  type TabInfo = {
    id: string
    name: string
    url: string
    title: string
    claimed?: boolean
    stuck?: boolean
    reason?: string
  }
  type OpenTab = {
    tabId: string
    url: string
    title: string
    /** the user's, the user's and claimed by us, or opened by us */
    owner: 'user' | 'claimed' | 'session'
    /** of a tab that we control */
    name?: string
    /** known only of a tab that we control */
    stuck?: boolean
  }
  type Cookie = {
    name: string
    value: string
    /** with a leading dot, its subdomains too */
    domain: string
    path: string
    url?: string
    /** seconds since 1970; -1 if it has no expiry */
    expires: number
    httpOnly: boolean
    secure: boolean
    sameSite: 'Strict' | 'Lax' | 'None'
    /** the top-level site of a partitioned cookie */
    partitionKey?: string
    _crHasCrossSiteAncestor?: boolean
  }
  type Navigation = {
    url: string
    title: string
    /** the HTTP status, if the page came by HTTP */
    status?: number
    /** the address was a file to save, and the tab stayed where it was */
    download?: Download
    dialog?: Dialog
  }
  type Download = {
    id: string
    url: string
    /** the name that the site suggests */
    filename: string
  }
  type Dialog = {
    type: 'alert' | 'confirm' | 'prompt' | 'beforeunload'
    message: string
    /** what a prompt offers */
    defaultValue?: string
    /** absent while it waits for an answer */
    handled?: 'accepted' | 'dismissed'
  }
  type NavigateOptions = {
    /** default domcontentloaded */
    waitUntil?: 'commit' | 'domcontentloaded' | 'load' | 'networkidle'
    /** then wait for this, as expect does */
    ready?: Condition
    /** default 15000 */
    timeoutMs?: number
  }
  type EvaluateOptions = {
    /** strict JSON: the function's argument, or its second after a target */
    arg?: any
    /** an element, passed as the first argument; the script runs in its frame */
    target?: Target
    frame?: FrameTarget
    /** default: the cell's deadline, and 5000 for a page that answers nothing */
    timeoutMs?: number
  }
  type Effects = {
    /** the tab went to another page or URL */
    navigated?: boolean
    /** where to */
    url?: string
    /** the HTTP status of that page */
    status?: number
    /** pass one to browser.tabs.get */
    openedTabs?: TabInfo[]
    download?: Download
    dialog?: Dialog
    /** the page closed its own tab */
    closed?: boolean
  }
  type Observation = {
    url: string
    title: string
    text: string
    /** false if there is a next page, or something was left out */
    complete: boolean
    /** pass it to the same method for the next page */
    next?: Cursor
    /** what was left out to stay within bounds */
    omitted?: string[]
    /** with the nodes and dom formats */
    nodes?: Entry[]
    /** with diff */
    changed?: boolean
    /** with diff: false if the page was still changing after 2 s */
    settled?: boolean
  }
  type Cursor = {
    cursor: string
  }
  type Entry = {
    ref?: string
    /** an ARIA role, or text, clickable, draggable or pane */
    role: string
    name: string
    value?: string
    /** true, false or 'mixed' */
    checked?: any
    /** true, false or 'mixed' */
    pressed?: any
    expanded?: boolean
    selected?: boolean
    current?: boolean
    sorted?: string
    disabled?: boolean
    readonly?: boolean
    required?: boolean
    invalid?: boolean
    busy?: boolean
    focused?: boolean
    haspopup?: boolean
    /** of a heading */
    level?: number
    modal?: boolean
    /** of an input */
    type?: string
    placeholder?: string
    /** why the browser refuses the value */
    error?: string
    /** for a control with no name */
    hint?: string
    /** the text that identifies its row, list item or card */
    item?: string
    options?: Option[]
    scrolls?: string
    url?: string
    box?: Box
    tag?: string
    attrs?: {[key: string]: string}
  }
  type Option = {
    label: string
    disabled?: boolean
  }
  type Box = {
    x: number
    y: number
    width: number
    height: number
  }
  type ObserveOptions = {
    /** false for the whole document; true by default, unless there is a target */
    viewport?: boolean
    /** only the controls */
    interactive?: boolean
    /** only this element */
    target?: Target
    /** fold the regions at this depth; 1 gives an outline */
    depth?: number
    /** add each box, in CSS pixels of the viewport */
    boxes?: boolean
    /** add each link's address */
    urls?: boolean
    /** only what changed since the last observation with these options, once the page has settled */
    diff?: boolean
    format?: 'text' | 'nodes' | 'dom'
    /** the size of a page; 0 for no paging */
    maxChars?: number
    /** continue an earlier result: pass its next */
    cursor?: string
  }
  type Settlement = {
    /** false if the page was still changing after 2 s, or could not be asked */
    settled: boolean
  }
  type Reading = {
    url: string
    title: string
    text: string
    /** false if there is a next page, or something was left out */
    complete: boolean
    /** pass it to the same method for the next page */
    next?: Cursor
    /** what was left out to stay within bounds */
    omitted?: string[]
  }
  type ReadOptions = {
    /** only this element */
    target?: Target
    format?: 'markdown' | 'text' | 'html'
    /** only the main content */
    article?: boolean
    /** scroll through lazy and virtualised content, then back */
    scroll?: boolean
    /** with scroll: stop after this many screens (1000) */
    maxScrolls?: number
    /** with scroll: stop after this long (20 s) */
    timeoutMs?: number
    /** the size of a page; 0 for no paging */
    maxChars?: number
    /** continue an earlier result: pass its next */
    cursor?: string
  }
  type Scrolling = {
    /** scroll through lazy and virtualised content, then back */
    scroll?: boolean
    /** with scroll: stop after this many screens (1000) */
    maxScrolls?: number
    /** with scroll: stop after this long (20 s) */
    timeoutMs?: number
  }
  type Screenshot = {
    path: string
    width: number
    height: number
    /** image pixels to a CSS pixel */
    scale: number
    /** the image's left edge in the viewport */
    x: number
    /** the image's top edge in the viewport */
    y: number
    /** false if the area was too large to stay legible, and was cut */
    complete: boolean
    /** the options that picture what lies below the cut */
    next?: NextScreenshot
    note?: string
    /** with annotate: the controls that it marked */
    marks?: Entry[]
  }
  type NextScreenshot = {
    fullPage: boolean
    clip: Box
  }
  type Found = {
    ref: string
    /** empty if it has none */
    role: string
    name: string
    tag: string
    /** its first 500 characters */
    text: string
    attrs: {[key: string]: string}
    visible: boolean
    enabled: boolean
    /** in CSS pixels of the page's viewport */
    box: Rect
  }
  type Rect = {
    x: number
    y: number
    width: number
    height: number
  }
  type ActResult = {
    action: string
    ref?: string
    role?: string
    name: string
    /** what the field now holds, the labels selected, or the files set */
    value?: any
    checked?: boolean
    scroll?: ScrollPosition
    /** the tab went to another page or URL */
    navigated?: boolean
    /** where to */
    url?: string
    /** the HTTP status of that page */
    status?: number
    /** pass one to browser.tabs.get */
    openedTabs?: TabInfo[]
    download?: Download
    dialog?: Dialog
    /** the page closed its own tab */
    closed?: boolean
  }
  type ScrollPosition = {
    x: number
    y: number
    maxX: number
    maxY: number
    /** false if it was there already, or at its end */
    moved: boolean
  }
  type Action = {
    action: 'click' | 'dblclick' | 'hover' | 'focus' | 'fill' | 'type' | 'press' | 'select' | 'check' | 'uncheck' | 'upload' | 'drag' | 'scroll'
    /** type and press default to the focused element, and scroll to the page */
    target?: Target
    /** the text to fill or type, the keys to press, or the options to select */
    value?: Choice | Choice[]
    /** to upload */
    files?: string | string[]
    /** where to drag, or the position to scroll to */
    to?: Destination
    /** how far to scroll */
    by?: Offset
    button?: 'left' | 'right' | 'middle'
    /** keys held meanwhile: Alt, Control, Meta, Shift or ControlOrMeta */
    modifiers?: string | string[]
    /** between keys, or between press and release */
    delayMs?: number
    /** the answer to a confirm or prompt: 'accept', 'dismiss' or {accept: text} */
    dialog?: DialogAnswer
    /** then wait for this, as expect does */
    until?: Condition
    /** act on a ref even if its name or row has changed */
    allowChanged?: boolean
    /** default 5000 */
    timeoutMs?: number
  }
  type Choice = string | number | Secret | RegExp | {
    label?: string | RegExp
    value?: string
    index?: number
  }
  type OptionChoice = {
    label?: string | RegExp
    value?: string
    index?: number
  }
  type Destination = string | {
    /** such as e12, from an observation */
    ref?: string
    /** act on a ref even if its name or row has changed */
    allowChanged?: boolean
    role?: string
    /** a string matches whole, ignoring case, spacing and surrounding punctuation; a RegExp matches part */
    name?: string | RegExp
    label?: string | RegExp
    placeholder?: string | RegExp
    /** the smallest element that shows this text */
    text?: string | RegExp
    /** data-testid, or data-test-id, data-test, data-cy or data-qa */
    testid?: string | RegExp
    /** CSS, tried in each frame and shadow root */
    selector?: string
    xpath?: string
    /** CSS pixels in the viewport */
    x?: number
    y?: number
    /** only inside this element */
    within?: Target
    /** only if it holds this element */
    has?: Target
    /** only if its text holds this, ignoring case */
    hasText?: string | RegExp
    /** only in the row, list item or card whose first texts are these, each whole and exact; alone, that item */
    item?: string | string[]
    /** only under these headings, captions or outer items, each whole and exact */
    section?: string | string[]
    /** only in this frame and the frames in it; false is in no frame */
    frame?: FrameTarget
    /** which of the visible matches, from 0; -1 is the last */
    nth?: number
    /** of a heading */
    level?: number
    checked?: boolean
    selected?: boolean
    expanded?: boolean
    pressed?: boolean
    disabled?: boolean
  } | number | {
    x?: number
    y?: number
  }
  type Offset = number | {
    x?: number
    y?: number
  }
  type Axes = {
    x?: number
    y?: number
  }
  type DialogAnswer = string | {
    /** the text for a prompt */
    accept: string | number | Secret
  }
  type ActOptions = {
    button?: 'left' | 'right' | 'middle'
    /** keys held meanwhile: Alt, Control, Meta, Shift or ControlOrMeta */
    modifiers?: string | string[]
    /** between keys, or between press and release */
    delayMs?: number
    /** the answer to a confirm or prompt: 'accept', 'dismiss' or {accept: text} */
    dialog?: DialogAnswer
    /** then wait for this, as expect does */
    until?: Condition
    /** act on a ref even if its name or row has changed */
    allowChanged?: boolean
    /** default 5000 */
    timeoutMs?: number
  }
  type Node = {
    backendNodeId: number
    /** set if it is in a cross-site frame: pass it to browser.cdp.send */
    sessionId?: string
  }
  type MouseOptions = {
    button?: 'left' | 'right' | 'middle'
    /** 2 for a double click */
    clickCount?: number
    /** between press and release */
    delayMs?: number
  }
  type Messages = {
    entries: ConsoleEntry[]
    /** the id of the latest message */
    cursor: number
    /** how many were pushed out of the buffer before this read */
    dropped: number
  }
  type ConsoleEntry = {
    id: number
    level: 'debug' | 'log' | 'info' | 'warning' | 'error'
    text: string
    /** console, exception, or the part of the browser that speaks, such as network or security */
    source: string
    /** URL:line:column */
    location?: string
    stack?: string
    /** it came from a worker */
    worker?: boolean
    /** milliseconds since 1970 */
    time: number
  }
  type ReadOptions2 = {
    /** debug, log, info, warning or error: one means that and worse; a list means just those */
    level?: string | string[]
    /** gives the messages after this id, read or not, and drains none; 0 is all */
    cursor?: number
  }
  type Requests = {
    entries: NetworkEntry[]
    cursor: number
    /** how many requests after the given cursor were pushed out of the buffer */
    dropped: number
    /** limit cut the list */
    hasMore?: boolean
  }
  type NetworkEntry = {
    id: number
    method: string
    url: string
    /** document, script, fetch, xhr, image, websocket, eventsource, ... */
    type: string
    status?: number
    mimeType?: string
    /** as transferred, with headers */
    bytes?: number
    durationMs?: number
    /** it has not ended */
    pending?: boolean
    /** why it did not complete, such as net::ERR_CONNECTION_REFUSED */
    failure?: string
    /** the id of the request that followed */
    redirectedTo?: number
    /** what answered, if not the server */
    from?: 'cache' | 'serviceworker' | 'route'
  }
  type ListOptions = {
    /** a substring or RegExp of the URL */
    filter?: string | RegExp
    method?: string
    type?: 'document' | 'stylesheet' | 'image' | 'media' | 'font' | 'script' | 'texttrack' | 'xhr' | 'fetch' | 'prefetch' | 'eventsource' | 'websocket' | 'manifest' | 'signedexchange' | 'ping' | 'cspviolationreport' | 'preflight' | 'fedcm' | 'other' | ('document' | 'stylesheet' | 'image' | 'media' | 'font' | 'script' | 'texttrack' | 'xhr' | 'fetch' | 'prefetch' | 'eventsource' | 'websocket' | 'manifest' | 'signedexchange' | 'ping' | 'cspviolationreport' | 'preflight' | 'fedcm' | 'other')[]
    status?: number | number[]
    /** true: only those with a failure, or a status of 400 or more */
    failed?: boolean
    /** the cursor of an earlier list: gives what came after it */
    cursor?: number
    /** default: all */
    limit?: number
  }
  type RequestDetail = {
    id: number
    method: string
    url: string
    /** document, script, fetch, xhr, image, websocket, eventsource, ... */
    type: string
    status?: number
    mimeType?: string
    /** as transferred, with headers */
    bytes?: number
    durationMs?: number
    /** it has not ended */
    pending?: boolean
    /** why it did not complete, such as net::ERR_CONNECTION_REFUSED */
    failure?: string
    /** the id of the request that followed */
    redirectedTo?: number
    /** what answered, if not the server */
    from?: 'cache' | 'serviceworker' | 'route'
    statusText?: string
    protocol?: string
    remoteAddress?: string
    /** URL:line of the code that asked */
    initiator?: string
    /** when it began, in milliseconds since 1970 */
    time: number
    timing?: Timing
    /** the requests that led to this one */
    redirects?: NetworkEntry[]
    requestHeaders: {[key: string]: string}
    responseHeaders: {[key: string]: string}
    requestBody?: string
    /** set when requestBody is binary */
    requestEncoding?: 'base64'
    /** why a body that was sent cannot be shown */
    requestBodyMissing?: string
    body?: string
    /** set when body is binary */
    encoding?: 'base64'
    /** why there is no body: it was evicted, or the request failed or has not ended */
    bodyMissing?: string
    /** of a WebSocket or an event stream */
    messages?: StreamMessage[]
    droppedMessages?: number
  }
  type Timing = {
    /** queued or stalled in the browser */
    blocked: number
    dns: number
    /** with tls */
    connect: number
    tls: number
    send: number
    /** for the server's headers */
    wait: number
    receive: number
  }
  type StreamMessage = {
    direction: 'sent' | 'received'
    data: string
    /** set for binary data */
    encoding?: 'base64'
    /** data is only its first 256 KiB */
    truncated?: boolean
    /** its type, in an event stream */
    event?: string
    eventId?: string
    /** milliseconds since 1970 */
    time?: number
  }
  type RouteReply = {
    /** default 200 */
    status?: number
    headers?: {[key: string]: string | number | Secret}
    /** default: by the body, or by the URL's extension */
    contentType?: string
    /** text, bytes, or data to send as JSON */
    body?: string | Uint8Array | {[key: string]: any} | any[]
    /** the body, as JSON */
    json?: any
    /** a file to send as the body */
    path?: string
    /** fails the request: true, or a reason such as timedout or connectionrefused */
    abort?: boolean | string
    /** sends the request to its server with these changes */
    request?: RequestChange
    /** waits first; alone, it delays the request to its server */
    delayMs?: number
  }
  type RequestChange = {
    url?: string
    method?: string
    /** added to the request's own; null removes one */
    headers?: {[key: string]: string | number | Secret}
    body?: string | Uint8Array | {[key: string]: any} | any[]
  }
  type HeaderOptions = {
    /** sends all of the headers to these origins alone */
    origin?: string | string[]
  }
  type Credentials = {
    username: string | number | Secret
    password: string | number | Secret
    /** who may have them; default: the origin of the page, or in a blank tab of its first one */
    origin?: string | string[]
  }
  type DownloadStatus = {
    id: string
    url: string
    /** the name that the site suggests */
    filename: string
    state: 'inProgress' | 'completed' | 'failed'
    bytes: number
    /** if the server said */
    totalBytes?: number
    /** once it is completed */
    path?: string
    failure?: string
  }
  type Emulation = {
    /** sets viewport and userAgent: such as 'iPhone 15', 'Pixel 8' or 'iPad landscape' */
    device?: string
    viewport?: Viewport
    userAgent?: string
    /** the tab's sites are also allowed to read it */
    geolocation?: Geolocation
    /** such as de-DE: for Intl, navigator.language and Accept-Language */
    locale?: string
    /** such as Asia/Tokyo */
    timezone?: string
    colorScheme?: 'light' | 'dark'
    reducedMotion?: 'reduce' | 'no-preference'
    media?: 'screen' | 'print'
    offline?: boolean
    /** 'Slow 3G', 'Fast 3G', 'Slow 4G', 'Fast 4G', or figures */
    network?: string | NetworkSpeed
    /** how many times slower */
    cpu?: number
  }
  type Viewport = {
    width: number
    height: number
    /** default 1 */
    deviceScaleFactor?: number
    /** obeys the page's meta viewport */
    mobile?: boolean
    touch?: boolean
  }
  type Geolocation = {
    latitude: number
    longitude: number
    /** in metres */
    accuracy?: number
  }
  type NetworkSpeed = {
    latencyMs?: number
    downloadKbps?: number
    uploadKbps?: number
  }
  type Change = {
    /** sets viewport and userAgent: such as 'iPhone 15', 'Pixel 8' or 'iPad landscape' */
    device?: string
    viewport?: Viewport
    userAgent?: string
    /** the tab's sites are also allowed to read it */
    geolocation?: Geolocation
    /** such as de-DE: for Intl, navigator.language and Accept-Language */
    locale?: string
    /** such as Asia/Tokyo */
    timezone?: string
    colorScheme?: 'light' | 'dark'
    reducedMotion?: 'reduce' | 'no-preference'
    media?: 'screen' | 'print'
    offline?: boolean
    /** 'Slow 3G', 'Fast 3G', 'Slow 4G', 'Fast 4G', or figures */
    network?: string | NetworkSpeed
    /** how many times slower */
    cpu?: number
  }
  type SavedFile = {
    path: string
    bytes: number
  }
  type Summary = {
    nodes: number
    bytes: number
    constructors: Constructor[]
    /** how many constructors the limit left out */
    omitted?: number
  }
  type Constructor = {
    name: string
    count: number
    /** of the objects themselves, without what they hold */
    bytes: number
    /** a few to inspect; in a comparison, new ones */
    ids?: number[]
  }
  type Options = {
    /** a substring or RegExp of the constructor's name */
    filter?: string | RegExp
    /** default 30; 0 is all */
    limit?: number
  }
  type Inspection = {
    id: number
    name: string
    type: string
    bytes: number
    /** a DOM node that is no longer in its document */
    detached?: boolean
    /** what would be freed with it */
    retainedBytes: number
    /** from the root; -1 if nothing keeps it alive */
    distance: number
    /** a shortest chain of retainers from the root, without the middle of a long one */
    path: Link[]
    /** the 20 nearest the root */
    retainers: Link[]
    retainerCount: number
    /** the first 20 that it holds */
    references: Link[]
    referenceCount: number
  }
  type Link = {
    id: number
    name: string
    type: string
    bytes: number
    /** such as .name, [3], or context.name for a closure's variable */
    edge: string
    /** it does not keep its object alive */
    weak?: boolean
  }
  type HeapNode = {
    id: number
    name: string
    type: string
    bytes: number
  }
  type Comparison = {
    nodesDelta: number
    bytesDelta: number
    constructors: Growth[]
    /** how many constructors the limit left out */
    omitted?: number
  }
  type Growth = {
    name: string
    count: number
    /** of the objects themselves, without what they hold */
    bytes: number
    /** a few to inspect; in a comparison, new ones */
    ids?: number[]
    countDelta: number
    bytesDelta: number
    /** left out if the page moved to another process, whose ids are its own */
    added?: number
    removed?: number
  }
  type Vitals = {
    /** largest contentful paint; null until something is painted */
    lcp: number
    lcpElement?: string
    /** cumulative layout shift */
    cls: number
    /** interaction to next paint; null until there has been a click or key */
    inp: number
    inpTarget?: string
    /** first contentful paint */
    fcp: number
    /** time to first byte */
    ttfb: number
    /** the ten longest */
    longTasks: LongTask[]
    longTaskCount: number
    /** all that long tasks took beyond 50 ms each */
    blockingMs: number
  }
  type LongTask = {
    start: number
    duration: number
  }
  type PageTool = {
    name: string
    description: string
    inputSchema?: any
    source: 'webmcp' | 'devtools'
    /** of a developer tool */
    group?: string
    /** the URL of the iframe that offers it */
    frame?: string
    readOnly?: boolean
    consequential?: boolean
  }
  type Key = string | {
    name: string
    description: string
    inputSchema?: any
    source: 'webmcp' | 'devtools'
    /** of a developer tool */
    group?: string
    /** the URL of the iframe that offers it */
    frame?: string
    readOnly?: boolean
    consequential?: boolean
  }
  type Extension = {
    id: string
    name: string
    version: string
    path: string
  }
  type ChromeMethod = {
    /** as this browser states it */
    signature?: string
    doc?: string
    /** the URL of Chrome's documentation */
    reference?: string
    /** when no method was named */
    methods?: string[]
  }
  type Helper = {
    site: string
    name: string
    description: string
    params?: any
    file: string
    /** why it cannot be called */
    error?: string
  }
  type Endpoint = {
    method: string
    /** of the call that supplied the most text, or else the latest */
    url: string
    /** GraphQL's operationName */
    operation?: string
    status: number
    /** that call's id, for Tab.network.detail */
    request: number
    /** of the response, as a TypeScript type */
    shape: string
    /** the fields whose values the page shows */
    supplies: Supply[]
    /** a cell that makes the call again from the page in tab, with its login */
    code: string
  }
  type Supply = {
    /** such as products[].name */
    path: string
    /** the first few */
    text: string[]
    count: number
  }
  type Options2 = {
    /** a substring or RegExp of the URL */
    filter?: string | RegExp
  }
  interface Globals {
    browser: {
      tabs: {
        /**
         * Opens a tab, and goes to url as Tab.goto does. The browser starts on first use. If the page cannot be loaded, the tab is closed again.
         * @example
         * await browser.tabs.new(await tab.url(), {name: 'second'})
         */
        'new'(url?: string, options?: {name?: string, waitUntil?: 'commit' | 'domcontentloaded' | 'load' | 'networkidle', ready?: Condition, timeoutMs?: number}): Promise<Tab>
        /**
         * Gives the tab with this name, and opens a blank one if there is none.
         * @example
         * await browser.tabs.named('docs')
         */
        named(name: string): Promise<Tab>
        /**
         * Gives an open tab by its id, its name, or an entry of browser.tabs.list or of an action's openedTabs.
         * @example
         * await browser.tabs.get(tab.id)
         */
        get(tab: string | {tabId?: string, id?: string, name?: string}): Promise<Tab>
        /**
         * Lists the session's tabs. It never waits on a stuck tab, and marks it.
         * @example
         * await browser.tabs.list()
         */
        list(): Promise<TabInfo[]>
      }
      /**
       * Attaches to a running browser: a port, host:port, URL, channel such as 'chrome', 'auto', or a list with commas. 'launch' goes back to a browser of our own. Once the new browser answers, the tabs that we opened in the old one close.
       * @example
       * await browser.connect('launch')
       */
      connect(endpoint: string | number | Secret, options?: {timeoutMs?: number}): Promise<{state: 'none' | 'launched' | 'attached' | 'waiting_for_consent', endpoint?: string, headless?: boolean, consented?: boolean, connected: boolean, version?: string, tabs: number}>
      /**
       * Attaches or launches again if the browser has gone or does not answer. Handles of tabs that are still open work again.
       * @example
       * await browser.reconnect()
       */
      reconnect(options?: {timeoutMs?: number}): Promise<{state: 'none' | 'launched' | 'attached' | 'waiting_for_consent', endpoint?: string, headless?: boolean, consented?: boolean, connected: boolean, version?: string, tabs: number}>
      /**
       * Says which browser the session has. It never launches or connects.
       * @example
       * await browser.status()
       */
      status(): Promise<{state: 'none' | 'launched' | 'attached' | 'waiting_for_consent', endpoint?: string, headless?: boolean, consented?: boolean, connected: boolean, version?: string, tabs: number}>
      user: {
        /**
         * Lists the browser's tabs, the user's too, without touching any. Pass an item to browser.user.claimTab.
         * @example
         * await browser.user.openTabs({query: 'shop', limit: 5})
         */
        openTabs(options?: {query?: string, scope?: 'all' | 'user' | 'claimed' | 'session', limit?: number, offset?: number}): Promise<{items: OpenTab[], matched: number, total: number, hasMore: boolean, nextOffset: number}>
        /**
         * Takes control of one of the user's tabs, given {tabId}, until Tab.release. It stays where it is, and is not reloaded.
         * @example
         * await browser.user.claimTab({tabId: tab.id})
         */
        claimTab(tab: string | {tabId?: string, id?: string, name?: string}): Promise<Tab>
      }
      cookies: {
        /**
         * Gives the cookies, HttpOnly ones too: all, or those for a URL, several URLs, or {name, domain, url}.
         * @example
         * await browser.cookies.get(await tab.url())
         */
        get(filter?: string | string[] | {name?: string, domain?: string, url?: string | string[]}): Promise<Cookie[]>
        /**
         * Sets a cookie or a list of them, each with a url or a domain. It throws if Chrome does not keep one.
         * @example
         * await browser.cookies.set({name: 'theme', value: 'dark', url: await tab.url()})
         */
        set(cookies: {name: string, value: string | number | Secret, url?: string, domain?: string, path?: string, expires?: number, httpOnly?: boolean, secure?: boolean, sameSite?: 'Strict' | 'Lax' | 'None', partitionKey?: string, _crHasCrossSiteAncestor?: boolean} | {name: string, value: string | number | Secret, url?: string, domain?: string, path?: string, expires?: number, httpOnly?: boolean, secure?: boolean, sameSite?: 'Strict' | 'Lax' | 'None', partitionKey?: string, _crHasCrossSiteAncestor?: boolean}[]): Promise<void>
        /**
         * Deletes the cookies that get would give, and gives their number. In a browser that we attached to, it needs a filter.
         * @example
         * await browser.cookies.clear({name: 'theme'})
         */
        clear(filter?: string | string[] | {name?: string, domain?: string, url?: string | string[]}): Promise<number>
      }
      /**
       * Writes all cookies, and the localStorage of the origins that our tabs have shown, as Playwright's storage-state JSON. The file signs in whoever has it, so only you may read it.
       * @example
       * await browser.saveState('state.json')
       */
      saveState(path: string, options?: {origins?: string[]}): Promise<{path: string, cookies: number, origins: string[]}>
      /**
       * Adds the cookies and localStorage of a storage-state file, ours or Playwright's, to the browser. The sites get no request.
       * @example
       * await browser.saveState('state.json'); await browser.loadState('state.json')
       */
      loadState(path: string): Promise<{path: string, cookies: number, origins: string[]}>
      extensions: {
        /**
         * Loads an unpacked extension until the browser closes, and waits for its service worker. Loading it again picks up edits.
         * @example
         * const fs = require('fs'), folder = fs.mkdtempSync(require('os').tmpdir() + '/hello-')
         * fs.writeFileSync(folder + '/manifest.json', JSON.stringify({manifest_version: 3, name: 'Hello', version: '1', background: {service_worker: 'worker.js'}}))
         * fs.writeFileSync(folder + '/worker.js', 'console.log("started")')
         * const hello = await browser.extensions.load(folder)
         * hello
         */
        load(folder: string): Promise<Extension>
        /**
         * Gives the console messages and errors of an extension's service worker since the last read, as Tab.console.read does.
         * @example
         * const fs = require('fs'), folder = fs.mkdtempSync(require('os').tmpdir() + '/hello-')
         * fs.writeFileSync(folder + '/manifest.json', JSON.stringify({manifest_version: 3, name: 'Hello', version: '1', background: {service_worker: 'worker.js'}}))
         * fs.writeFileSync(folder + '/worker.js', 'console.log("started")')
         * const hello = await browser.extensions.load(folder)
         * await browser.extensions.logs(hello)
         */
        logs(extension: Extension | string, options?: ReadOptions2): Promise<Messages>
        /**
         * Lists the extensions that this session loaded.
         * @example
         * await browser.extensions.list()
         */
        list(): Promise<Extension[]>
        /**
         * Removes an extension that this session loaded.
         * @example
         * for (const extension of await browser.extensions.list()) await browser.extensions.unload(extension)
         */
        unload(extension: Extension | string): Promise<void>
      }
      chrome: {
        /**
         * Calls Chrome's extension API for tabs, windows or tabGroups. args is the list of arguments, or the only one. A Tab can stand for a tab's id, and the tabs in a result can go to browser.tabs.get.
         * @example
         * const group = await browser.chrome.call('tabs.group', {tabIds: [tab]}); await browser.chrome.call('tabGroups.update', [group, {title: 'Shop'}])
         */
        call(method: string, args?: any | any[]): Promise<any>
        /**
         * Gives the signature of a method of browser.chrome.call, or lists all that this browser has.
         * @example
         * await browser.chrome.describe('tabs.group')
         */
        describe(method?: string): Promise<ChromeMethod>
      }
      cdp: {
        /**
         * Sends any DevTools Protocol command to the browser, or to the session with this id.
         * @example
         * await browser.cdp.send('Browser.getVersion')
         */
        send(method: string, params?: any, sessionId?: string): Promise<any>
        /**
         * Gives the parameters of the browser's next CDP event of this name.
         * @example
         * const attached = browser.cdp.waitFor('Target.attachedToTarget'); await browser.tabs.new(); await attached
         */
        waitFor(event: string, options?: {predicate?: ((...args: any[]) => any), timeoutMs?: number}): Promise<any>
        /**
         * Calls fn with the parameters of each of the browser's CDP events of this name, until the subscription's off().
         * @example
         * const tabs = await browser.cdp.on('Target.attachedToTarget', e => console.log(e.targetInfo.url)); await tabs.off()
         */
        on(event: string, fn: ((...args: any[]) => any)): Promise<Subscription>
      }
      /**
       * Calls fn(tab, item, index) for each item, several at a time, in tabs that it opens and closes. The results come in order, a failure as its Error.
       * @example
       * await browser.map([await tab.url()], async (t, url) => (await t.goto(url)).title, {concurrency: 2})
       */
      map(items: any[], fn: ((...args: any[]) => any), options?: {concurrency?: number}): Promise<any[]>
    }
    session: {
      /**
       * Ends a task: closes the tabs that we opened, releases those that we claimed, and gives value back whole, or if it is large, the path of a file that holds it.
       * @example
       * await session.finish({title: await tab.title()})
       */
      finish(value?: any): Promise<{value?: any, path?: string, closed: number, released: number}>
      /**
       * Lists the top-level bindings that cells have made.
       * @example
       * session.vars().map(v => v.name)
       */
      vars(): {name: string, kind: 'var' | 'let' | 'const' | 'function' | 'class', type: string, preview: string}[]
      /**
       * Marks this point of the session, so that tabrepl export --from NAME writes only what follows. Of two marks with one name, the later counts.
       * @example
       * session.mark('checkout')
       */
      mark(name: string): void
    }
    /**
     * Asks whoever sent the cell, with its deadline paused, and gives the answer. With secret, that is a handle as from secret(). If nobody can answer, it throws input_required.
     * @example
     * await ask('Which account?').catch(error => error.code)
     */
    ask(question: string, options?: {secret?: boolean}): Promise<any>
    /**
     * Waits for a number of milliseconds. To wait for a page, use Tab.expect.
     * @example
     * await sleep(10)
     */
    sleep(ms: number): Promise<void>
    /**
     * Gives a handle to TABREPL_SECRET_name in the client's environment. fill, type and headers accept it, and the cell never sees its value.
     * @example
     * secret('PASSWORD')
     */
    secret(name: string): Secret
    /**
     * Saves data in a new file and gives its path; it never overwrites. Rows go to .csv, .json or .jsonl by the name, and text and bytes go as they are. A bare name is kept with the session's files, and './name' in the current folder.
     * @example
     * artifact('orders.csv', [{customer: 'Ada', total: 12.5}])
     */
    artifact(name: string, data: any): string
    /**
     * Saves data on disk under a name, atomically, replacing what the name held. It outlasts reset and stop.
     * @example
     * checkpoint('progress', {page: 3, seen: new Set(['a'])})
     */
    checkpoint(name: string, value: any): string
    /**
     * Gives the data that checkpoint saved under a name in this session, or undefined.
     * @example
     * let {page} = loadCheckpoint('progress') ?? {page: 1}
     */
    loadCheckpoint(name: string): any
    /**
     * Gives short help on a guide, a method, a type, an error code or a saved site. With no topic, it lists them.
     * @example
     * help('Tab.goto')
     */
    help(topic?: string | ((...args: any[]) => any) | Tab): string
    /**
     * Shows a PNG, JPEG, GIF or WebP image in the cell's output. It takes a path, a screenshot or bytes.
     * @example
     * await showImage((await tab.screenshot()).path)
     */
    showImage(image: string | Uint8Array | {path: string}): Promise<void>
    tools: {
      /**
       * Saves a function as a site helper, which any later session calls as sites.SITE.NAME(args). It becomes a plain module. Small plain data and top-level functions that it uses are copied in; a tab must be a parameter, or be opened inside.
       * @example
       * await tools.define({site: 'shop', name: 'heading', description: 'The main heading.', params: {tab: 'Tab'},
       *   run: async ({tab}) => (await tab.find('h1'))[0].text})
       * await sites.shop.heading({tab})
       */
      define(helper: {site: string, name: string, description?: string, params?: any, run: ((...args: any[]) => any), notes?: string, project?: boolean}): Promise<{call: string, file: string, previous?: string}>
      /**
       * Lists the saved helpers, without running any. A broken one has an error.
       * @example
       * tools.list()
       */
      list(site?: string): Helper[]
    }
    sites: {
      /**
       * Lists the sites that have notes or helpers. help(site) shows both.
       * @example
       * sites.list()
       */
      list(): {site: string, helpers: string[], notes: boolean}[]
      /**
       * Adds a paragraph to a site's notes, for whoever opens it next, and gives the file's path.
       * @example
       * await sites.note('shop', 'The search filters as you type: there is no button.')
       */
      note(site: string, text: string, options?: {project?: boolean}): Promise<string>
    } & {[site: string]: any}
    recon: {
      /**
       * Lists the JSON endpoints that the page has called, with their shapes and the visible text that each supplies. Each comes with code that calls it from the page, with its login. It sends no request itself.
       * @example
       * await recon.discover(tab)
       */
      discover(tab: Tab | string, options?: Options2): Promise<Endpoint[]>
    }
  }
}

declare var browser: tabrepl.Globals['browser']
declare var session: tabrepl.Globals['session']
declare var ask: tabrepl.Globals['ask']
declare var sleep: tabrepl.Globals['sleep']
declare var secret: tabrepl.Globals['secret']
declare var artifact: tabrepl.Globals['artifact']
declare var checkpoint: tabrepl.Globals['checkpoint']
declare var loadCheckpoint: tabrepl.Globals['loadCheckpoint']
declare var help: tabrepl.Globals['help']
declare var showImage: tabrepl.Globals['showImage']
declare var tools: tabrepl.Globals['tools']
declare var sites: tabrepl.Globals['sites']
declare var recon: tabrepl.Globals['recon']
/** The values given with --param. */
declare var params: {[name: string]: string}
