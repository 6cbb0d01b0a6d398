/** `crypto.randomUUID` is missing on a page that came over plain HTTP. */
export const randomId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
