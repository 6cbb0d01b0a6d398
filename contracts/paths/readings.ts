// A "reading" is one way in which a server may interpret a request's path: /pay/../sale may be read
// as written or as /sale. Each step below is a normalization that some proxy or backend applies. A
// chain of servers may apply them in any order, so every combination is tried.

/** A path that exceeds either limit is classified by its fixed prefix instead: see stem.ts. */
const MAX_READINGS = 128;
const MAX_AMBIGUOUS_PATH_LENGTH = 8192;

/** A path that no step changes, so it has only one reading. */
const PLAIN = /^(?:\/(?!\.\.?(?:\/|$))[^/%\\;#\0- \x7f-\uffff]+)*\/?$/;

function decodeEscapes(path: string, wanted: RegExp): string {
  return path.replace(/%[0-7][0-9a-f]/gi, (escape) => {
    const character = decodeURIComponent(escape);
    return wanted.test(character) ? character : escape;
  });
}

function resolveDots(path: string): string {
  const segments = path.split("/").slice(1);
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === "..") kept.pop();
    else if (segment !== ".") kept.push(segment);
  }
  const last = segments.at(-1);
  if (last === "." || last === "..") kept.push("");
  return `/${kept.join("/")}`;
}

const STEPS: readonly ((path: string) => string)[] = [
  (path) => decodeEscapes(path, /[\w.~-]/),
  (path) => decodeEscapes(path, /[^]/),
  (path) => path.replaceAll("\\", "/"),
  (path) => path.replace(/;[^/]*/g, ""),
  (path) => path.replace(/\/{2,}/g, "/"),
  resolveDots,
  // What follows a decoded "?", "#" or NUL may be cut off.
  (path) => path.replace(/[?#\0][^]*/, ""),
  // URL parsers drop tabs and line ends, and some routers trim spaces.
  (path) => path.replace(/[\0- ]/g, ""),
  // A URL parser reads the "x" of "//x/sale" as a host.
  (path) => path.replace(/^\/{2,}[^/]*\/?/, "/"),
];

/** Writes all that is not ASCII as upper-case escapes of its UTF-8 bytes. */
export function toAscii(path: string): string {
  return path
    .toWellFormed()
    .replace(/[^\0-\x7f]+/g, encodeURIComponent)
    .replace(/%[89a-f][0-9a-f]/gi, (escape) => escape.toUpperCase());
}

export function pathOf(target: string): string {
  const sent = target.includes("?") ? target.slice(0, target.indexOf("?")) : target;
  return sent.startsWith("/") ? sent : `/${sent}`;
}

/**
 * Every path that a request target may be taken for, or `undefined` when there are too many.
 * Letter case and trailing slashes are left to the matching.
 *
 * @example readingsOf("/pay/../sale?x") // ["/pay/../sale", "/sale"]
 */
export function readingsOf(target: string): string[] | undefined {
  const path = pathOf(target);
  if (PLAIN.test(path)) return [path];

  const first = toAscii(path);
  if (first.length > MAX_AMBIGUOUS_PATH_LENGTH) return undefined;
  const readings = new Set([first]);
  // A Set's iterator also visits what is added along the way.
  for (const reading of readings) {
    for (const step of STEPS) readings.add(step(reading));
    if (readings.size > MAX_READINGS) return undefined;
  }
  return [...readings];
}
