// Mirrors contracts/paths/methods.ts.
import { HeaderCursor } from "../host/headers";
import { find, isNameCharacter, toLowerCase } from "../text/ascii";
import { code } from "../text/bytes";
import { decodeAscii } from "./steps";

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const LOWER_CASE_METHODS = METHODS.map<string>((name: string): string => toLowerCase(name));

/** A set of methods, with one bit for each of `METHODS`. */
export type MethodSet = i32;

export const GET: MethodSet = 1;
export const HEAD: MethodSet = 2;
export const POST: MethodSet = 4;
export const OPTIONS: MethodSet = 64;
export const ANY_METHOD: MethodSet = 127;

/** Ignores letter case. A name that is not one of `METHODS` counts as all of them. */
export function methodSetOf(name: string): MethodSet {
  const index = LOWER_CASE_METHODS.indexOf(toLowerCase(name));
  return index === -1 ? ANY_METHOD : 1 << index;
}

/** Compares the `:method` header in place, which saves an allocation on every request. */
export function sentMethod(header: HeaderCursor): MethodSet {
  for (let i = 0; i < METHODS.length; i++) if (header.hasValue(METHODS[i])) return 1 << i;
  return ANY_METHOD;
}

export function isOverrideHeader(header: HeaderCursor): bool {
  return (
    header.isNamed("x-http-method-override") ||
    header.isNamed("x-http-method") ||
    header.isNamed("x-method-override")
  );
}

export function overridingMethods(value: string): MethodSet {
  return value.length === 0 ? 0 : methodSetOf(value);
}

/** PHP drops the spaces before a parameter's name, and reads `.method` as `_method`. */
function methodsInParameter(parameter: string): MethodSet {
  const decoded = toLowerCase(decodeAscii(parameter));
  let at = 0;
  while (decoded.charCodeAt(at) === code(" ") || decoded.charCodeAt(at) === code("+")) at++;
  if (!decoded.startsWith("_method", at) && !decoded.startsWith(".method", at)) return 0;
  at += "_method".length;
  if (isNameCharacter(decoded.charCodeAt(at))) return 0;
  return methodSetOf(decoded.substring(decoded.charCodeAt(at) === code("=") ? at + 1 : at));
}

/** Most parameters are ruled out by their first character, and are never copied. */
function mayStartMethodParameter(byte: i32): bool {
  if (byte === code("_") || byte === code(".")) return true;
  return byte === code("%") || byte === code("+") || byte === code(" ");
}

export function methodsInQuery(target: string): MethodSet {
  let named = 0;
  let ampersand = -1;
  let semicolon = -1;
  let start = find(target, code("?")) + 1;
  while (start < target.length) {
    if (ampersand < start) ampersand = find(target, code("&"), start);
    if (semicolon < start) semicolon = find(target, code(";"), start);
    const end = min(ampersand, semicolon);
    if (mayStartMethodParameter(target.charCodeAt(start))) {
      named |= methodsInParameter(target.substring(start, end));
    }
    start = end + 1;
  }
  return named;
}
