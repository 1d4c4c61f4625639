const system = require('go:system')
const { refusing } = require('../shared.js')
const { arch, platform } = require('./process.js')

module.exports = {
  EOL: platform === 'win32' ? '\r\n' : '\n',
  arch: () => arch,
  platform: () => platform,
  type: () => ({ linux: 'Linux', darwin: 'Darwin', win32: 'Windows_NT' })[platform] ?? platform,
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? 'LE' : 'BE'),
  homedir: () => system.homedir(),
  hostname: () => system.hostname(),
  tmpdir: () => system.tmpdir(),
  availableParallelism: () => system.cpus,
  cpus: () => Array.from({ length: system.cpus }, () => ({ model: 'unknown', speed: 0 })),
  ...refusing('os', { 'release version totalmem freemem loadavg uptime userInfo networkInterfaces': 'ask your shell' }),
}
