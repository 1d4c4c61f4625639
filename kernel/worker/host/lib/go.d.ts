// The Go functions that the files here require. Arrays from Go are only array-like.

declare module 'go:bytes' {
  export function encode(text: string, encoding: string): ArrayBuffer
  export function decode(bytes: Uint8Array, encoding: string): string
  export function compare(a: Uint8Array, b: Uint8Array): number
  export function indexOf(bytes: Uint8Array, part: Uint8Array): number
  export function lastIndexOf(bytes: Uint8Array, part: Uint8Array): number
  export function isUtf8(bytes: Uint8Array): boolean
  export function charset(label: string): string
  export function multipart(
    body: Uint8Array,
    contentType: string,
  ): [name: string, filename: string, type: string, content: ArrayBuffer][] | null
  export function newDecoder(charset: string, fatal: boolean): (bytes: Uint8Array, last: boolean) => string | null
}

declare module 'go:crypto' {
  export type Running = [write: (bytes: Uint8Array) => void, sum: () => ArrayBuffer, copy: () => Running]
  export function algorithms(): string[]
  export function hash(algorithm: string): Running
  export function hmac(algorithm: string, key: Uint8Array): Running
  export function equal(a: Uint8Array, b: Uint8Array): boolean
  export function fillRandom(bytes: Uint8Array): void
  export function pbkdf2(hash: string, key: Uint8Array, salt: Uint8Array, rounds: number, length: number): ArrayBuffer
}

declare module 'go:fs' {
  export function readFile(path: string): ArrayBuffer
  export function writeFile(path: string, data: Uint8Array, append: boolean, exclusive: boolean, mode: number): void
  export function stat(path: string, link: boolean): Record<string, number>
  export function readdir(path: string): string[]
  export function realpath(path: string): string
  export function readlink(path: string): string
  export function access(path: string, mode: number): void
  export function mkdir(path: string, mode: number): void
  export function chmod(path: string, mode: number): void
  export function utimes(path: string, accessedMs: number, modifiedMs: number): void
  export function truncate(path: string, size: number): void
  export function symlink(target: string, path: string): void
  export function rename(from: string, to: string): void
  export function unlink(path: string): void
  export function rmdir(path: string): void
  export function removeAll(path: string): void
}

declare module 'go:intl' {
  export function data(name: string): string
  export function canonicalTag(tag: string): string
  export function defaultZone(): string
  export function zoneOffsets(zone: string): ((ms: number) => number) | null
  export function collator(
    locale: string,
    sensitivity: string,
    numeric: boolean,
    ignorePunctuation: boolean,
    upperFirst: boolean,
  ): (a: string, b: string) => number
}

declare module 'go:system' {
  export const os: string
  export const arch: string
  export const cpus: number
  export const pid: number
  export const timeOrigin: number
  export function now(): number
  export function cwd(): string
  export function homedir(): string
  export function hostname(): string
  export function tmpdir(): string
  export function environment(): string[]
  export function memory(): [rss: number, heapTotal: number, heapUsed: number]
  export function cleanPosix(path: string): string
  export function cleanPath(path: string): string
  export function volumeName(path: string): string
}

declare module 'go:url' {
  export function parse(input: string, base: string | null): string[] | null
  export function change(href: string, part: string, value: string): string[]
  export function formEncode(text: string): string
  export function formDecode(text: string): string
}

declare module 'go:worker' {
  export function call<Result>(method: string, ...args: unknown[]): [result: Promise<Result>, cancel: () => void]
  export function nextTurn(): Promise<void>
  export function inspect(value: unknown, options: object | undefined): string
  export function format(...args: unknown[]): string
  export function write(stderr: boolean, text: string): void
  export function exit(code: number): void
  export function isSecret(value: unknown): boolean
  export function requireFrom(path: string): (specifier: string) => unknown
  export function kindOf(value: unknown): string
}

declare function setImmediate(callback: () => void): number
declare function clearImmediate(handle: number): void
