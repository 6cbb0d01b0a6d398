// A path's "stem" is its leading segments that no normalisation changes. A path with too many
// readings is classified by its stem instead. Mirrors contracts/paths/stem.ts.
import { hexValue } from "../text/ascii";
import { code, TextBuilder } from "../text/bytes";
import { pathOf, toAscii } from "./readings";
import { escapeAt } from "./steps";

function isChangeableAt(path: string, at: i32): bool {
  const byte = path.charCodeAt(at);
  if (byte === code("%")) return escapeAt(path, at) < 0x80;
  if (byte === code("/")) return path.startsWith("//", at) || path.startsWith("/./", at);
  return byte <= code(" ") || byte === code("\\") || byte === code(";") || byte === code("#");
}

function mayClimb(path: string): bool {
  const kept = new TextBuilder(path.length);
  for (let i = 0; i < path.length; i++) {
    let byte = path.charCodeAt(i);
    while (kept.fromEnd(2) === code("%")) {
      const escaped = (hexValue(kept.fromEnd(1)) << 4) | hexValue(byte);
      if (escaped < 0 || escaped >= 0x80) break;
      byte = escaped;
      kept.length -= 2;
    }
    if (byte === code(".") && kept.fromEnd(1) === byte) {
      if (kept.fromEnd(2) === code("/") || kept.fromEnd(2) === code("\\")) return true;
    }
    if (byte > code(" ")) kept.add(byte);
  }
  return false;
}

/** Returns the whole segments with which every reading of the target starts. */
export function stemOf(target: string): string {
  const path = pathOf(target);
  if (mayClimb(path)) return "/";
  let end = 0;
  while (end < path.length && !isChangeableAt(path, end)) end++;
  return toAscii(path.substring(0, path.lastIndexOf("/", end) + 1));
}
