export interface Target {
  /** Such as `https://shop.example:8443`. */
  origin: string;
  /** Such as `shop.example:8443`. */
  authority: string;
  /** The path and query. */
  path: string;
}

/** Cuts a request's URL by hand: a URL parser would settle on one reading of the path. */
export function targetOf({ url }: Request): Target {
  const authorityStart = url.indexOf("//") + 2;
  const slash = url.indexOf("/", authorityStart);
  const pathStart = slash === -1 ? url.length : slash;
  return {
    origin: url.slice(0, pathStart),
    authority: url.slice(authorityStart, pathStart),
    path: url.slice(pathStart) || "/",
  };
}
