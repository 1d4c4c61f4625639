const { codedError, refusing } = require('../shared.js')
const { URL, URLSearchParams } = require('../web/url.js')
const path = require('./path.js')

const windows = path.sep === '\\'

/** @param {unknown} input */
function fileURLToPath(input) {
  const { protocol, host, pathname } = new URL(input)
  if (protocol !== 'file:') throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file')
  if (host && !windows)
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST', 'File URL host must be "localhost" or empty')
  if (/%2f/i.test(pathname))
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters')
  const decoded = decodeURIComponent(pathname)
  return windows ? (host ? `//${host}${decoded}` : decoded.slice(1)).replaceAll('/', '\\') : decoded
}

/** @param {string} file */
function pathToFileURL(file) {
  let absolute = path.resolve(file).replaceAll(path.sep, '/')
  if ((file.endsWith('/') || file.endsWith(path.sep)) && !absolute.endsWith('/')) absolute += '/'
  const escaped = absolute.replace(/[%\\?#\s]/g, encodeURIComponent)
  return new URL(escaped.startsWith('//') ? `file:${escaped}` : `file:///${escaped.replace(/^\//, '')}`)
}

module.exports = {
  URL,
  URLSearchParams,
  fileURLToPath,
  pathToFileURL,
  /** @param {string} domain */
  domainToASCII: (domain) => (URL.canParse(`http://${domain}`) ? new URL(`http://${domain}`).hostname : ''),
  ...refusing('url', {
    'parse resolve': 'use new URL(input, base)',
    'format domainToUnicode': "use a URL's href and hostname",
  }),
}
