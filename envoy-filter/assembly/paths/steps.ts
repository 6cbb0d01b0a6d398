// The normalisations that proxies and backends apply to a path. Mirrors STEPS in
// contracts/paths/readings.ts.
import { contains, find, hexValue, isNameCharacter } from "../text/ascii";
import { code, TextBuilder } from "../text/bytes";

/** Returns the byte of the percent escape at this index, or a negative number if there is none. */
export function escapeAt(path: string, at: i32): i32 {
  if (path.charCodeAt(at) !== code("%")) return -1;
  return (hexValue(path.charCodeAt(at + 1)) << 4) | hexValue(path.charCodeAt(at + 2));
}

/** 1 for the segment ".", 2 for "..", and 0 for any other. */
export function dotsIn(path: string, start: i32, end: i32): i32 {
  if (end - start > 2 || path.charCodeAt(start) !== code(".")) return 0;
  return path.charCodeAt(end - 1) === code(".") ? end - start : 0;
}

function decodeEscapes(path: string, unreservedOnly: bool): string {
  if (!contains(path, code("%"))) return path;
  const decoded = new TextBuilder(path.length);
  for (let i = 0; i < path.length; i++) {
    const byte = escapeAt(path, i);
    const isUnreserved = isNameCharacter(byte) || byte === code(".") || byte === code("~");
    if (byte >= 0 && byte < 0x80 && (isUnreserved || !unreservedOnly)) {
      decoded.add(byte);
      i += 2;
    } else {
      decoded.add(path.charCodeAt(i));
    }
  }
  return decoded.finish();
}

function decodeUnreserved(path: string): string {
  return decodeEscapes(path, true);
}

export function decodeAscii(path: string): string {
  return decodeEscapes(path, false);
}

function turnBackslashes(path: string): string {
  if (!contains(path, code("\\"))) return path;
  const replaced = new TextBuilder(path.length);
  for (let i = 0; i < path.length; i++) {
    const byte = path.charCodeAt(i);
    replaced.add(byte === code("\\") ? code("/") : byte);
  }
  return replaced.finish();
}

function dropParameters(path: string): string {
  if (!contains(path, code(";"))) return path;
  const kept = new TextBuilder(path.length);
  let at = 0;
  while (at < path.length) {
    const parameters = find(path, code(";"), at);
    kept.addSlice(path, at, parameters);
    at = find(path, code("/"), parameters);
  }
  return kept.finish();
}

function mergeSlashes(path: string): string {
  const merged = new TextBuilder(path.length);
  for (let i = 0; i < path.length; i++) {
    const byte = path.charCodeAt(i);
    if (byte !== code("/") || path.charCodeAt(i - 1) !== byte) merged.add(byte);
  }
  return merged.length === path.length ? path : merged.finish();
}

function resolveDots(path: string): string {
  const resolved = new TextBuilder(path.length);
  const keptStarts: i32[] = [];
  let slash = 0;
  while (slash < path.length) {
    const end = find(path, code("/"), slash + 1);
    const dots = dotsIn(path, slash + 1, end);
    if (dots === 0) {
      keptStarts.push(resolved.length);
      resolved.addSlice(path, slash, end);
    }
    if (dots === 2 && keptStarts.length > 0) resolved.length = keptStarts.pop();
    if (dots > 0 && end === path.length) resolved.add(code("/"));
    slash = end;
  }
  return resolved.length === path.length ? path : resolved.finish();
}

/** What follows a decoded "?", "#" or NUL may be cut off. */
function cutAtDelimiter(path: string): string {
  return path.substring(0, min(find(path, code("?")), min(find(path, code("#")), find(path, 0))));
}

/** URL parsers drop tabs and line ends, and some routers trim spaces. */
function dropSpaces(path: string): string {
  const kept = new TextBuilder(path.length);
  for (let i = 0; i < path.length; i++) {
    if (path.charCodeAt(i) > code(" ")) kept.add(path.charCodeAt(i));
  }
  return kept.length === path.length ? path : kept.finish();
}

/** A URL parser reads the "x" of "//x/sale" as a host. */
function dropHost(path: string): string {
  if (!path.startsWith("//")) return path;
  let host = 2;
  while (path.charCodeAt(host) === code("/")) host++;
  return `/${path.substring(find(path, code("/"), host) + 1)}`;
}

export const STEPS: Array<(path: string) => string> = [
  decodeUnreserved,
  decodeAscii,
  turnBackslashes,
  dropParameters,
  mergeSlashes,
  resolveDots,
  cutAtDelimiter,
  dropSpaces,
  dropHost,
];
