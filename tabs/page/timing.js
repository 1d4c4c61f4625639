/** @returns {boolean} */
export const afterInput = () => false;
