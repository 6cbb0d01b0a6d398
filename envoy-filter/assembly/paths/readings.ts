// Lists the paths that a backend could normalise a request's target to, called its "readings".
// Mirrors contracts/paths/readings.ts.
import { find } from "../text/ascii";
import { byteAt, code, TextBuilder } from "../text/bytes";
import { dotsIn, escapeAt, STEPS } from "./steps";
import { WorkBudget } from "./work-budget";

const MAX_READINGS = 128;
const MAX_UNPLAIN_PATH_LENGTH = 8192;
const HEX_DIGITS = "0123456789ABCDEF";

/** Reused for every plain path, which saves two allocations on nearly every request. */
const onlyReading = [""];

function isPlainCharacter(byte: i32): bool {
  if (byte <= code(" ") || byte >= 0x7f) return false;
  return byte !== code("%") && byte !== code("\\") && byte !== code(";") && byte !== code("#");
}

/** True when no normalisation step can change the path, so that it has only one reading. */
function isPlain(path: string): bool {
  for (let i = 0; i < path.length; i++) if (!isPlainCharacter(byteAt(path, i))) return false;
  let start = 1;
  while (start < path.length) {
    const end = find(path, code("/"), start);
    if (end === start || dotsIn(path, start, end) > 0) return false;
    start = end + 1;
  }
  return true;
}

/** Writes all that is not ASCII as upper-case escapes. */
export function toAscii(path: string): string {
  const ascii = new TextBuilder(3 * path.length);
  for (let i = 0; i < path.length; i++) {
    let byte = path.charCodeAt(i);
    if (escapeAt(path, i) >= 0x80) {
      byte = escapeAt(path, i);
      i += 2;
    }
    if (byte < 0x80) {
      ascii.add(byte);
    } else {
      ascii.add(code("%"));
      ascii.add(HEX_DIGITS.charCodeAt(byte >> 4));
      ascii.add(HEX_DIGITS.charCodeAt(byte & 15));
    }
  }
  return ascii.finish();
}

export function pathOf(target: string): string {
  const sent = target.substring(0, find(target, code("?")));
  return sent.charCodeAt(0) === code("/") ? sent : `/${sent}`;
}

/** Returns every reading of the target. It is empty if they are too many or cost too much work. */
export function readingsOf(target: string, budget: WorkBudget): string[] {
  const path = pathOf(target);
  if (isPlain(path)) {
    onlyReading[0] = path;
    return onlyReading;
  }

  if (path.length > MAX_UNPLAIN_PATH_LENGTH) return [];
  const readings = [toAscii(path)];
  if (readings[0].length > MAX_UNPLAIN_PATH_LENGTH) return [];
  budget.startRequest();
  for (let i = 0; i < readings.length; i++) {
    if (!budget.trySpend(readings[i])) return [];
    for (let step = 0; step < STEPS.length; step++) {
      const reading = STEPS[step](readings[i]);
      if (!readings.includes(reading)) readings.push(reading);
    }
    if (readings.length > MAX_READINGS) return [];
  }
  return readings;
}
