// The entry of the script that runs in each document's isolated world. Go calls these exports.

export * from '../../observe/page/index.js';
export { afterInput } from './timing.js';

/** @returns {string} */
export const title = () => document.title;
