// The modules of Node's that generate.mjs uses, without their types.
declare module 'node:buffer'
declare module 'node:fs'
declare module 'node:process'
declare module 'node:zlib'
