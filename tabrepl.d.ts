// Code generated from the method table by go generate. DO NOT EDIT.

declare namespace tabrepl {
  interface Tab {
    readonly id: string
    readonly name: string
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
    cdp: {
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
  type Listing = {
    id: string
    name: string
    url: string
    title: string
    claimed?: boolean
    stuck?: boolean
    reason?: string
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
    /** default 15000 */
    timeoutMs?: number
  }
  type EvaluateOptions = {
    /** strict JSON: the function's argument, or its second after a target */
    arg?: any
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
    openedTabs?: Listing[]
    download?: Download
    dialog?: Dialog
    /** the page closed its own tab */
    closed?: boolean
  }
  interface Globals {
    browser: {
      tabs: {
        /**
         * Opens a tab, and goes to url as Tab.goto does. The browser starts on first use. If the page cannot be loaded, the tab is closed again.
         * @example
         * await browser.tabs.new(await tab.url(), {name: 'second'})
         */
        'new'(url?: string, options?: {name?: string, waitUntil?: 'commit' | 'domcontentloaded' | 'load' | 'networkidle', timeoutMs?: number}): Promise<Tab>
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
        get(tab: string | Listing): Promise<Tab>
        /**
         * Lists the session's tabs. It never waits on a stuck tab, and marks it.
         * @example
         * await browser.tabs.list()
         */
        list(): Promise<Listing[]>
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
    }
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
     * Gives short help on a guide, a method, a type, an error code or a saved site. With no topic, it lists them.
     * @example
     * help('Tab.goto')
     */
    help(topic?: string): string
    /**
     * Shows a PNG, JPEG, GIF or WebP image in the cell's output. It takes a path, a screenshot or bytes.
     * @example
     * await showImage((await tab.screenshot()).path)
     */
    showImage(image: string | Uint8Array | {path: string}): Promise<void>
  }
}

declare var browser: tabrepl.Globals['browser']
declare var sleep: tabrepl.Globals['sleep']
declare var secret: tabrepl.Globals['secret']
declare var help: tabrepl.Globals['help']
declare var showImage: tabrepl.Globals['showImage']
/** The values given with --param. */
declare var params: {[name: string]: string}
