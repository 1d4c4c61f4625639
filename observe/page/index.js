// The functions that Go calls.

export { adoptRoots } from './tree.js';
