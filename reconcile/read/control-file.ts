// Reads `FILE.control`, in which a sender declares that FILE holds every record of some days.
import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { isMap, parseDocument } from "yaml";
import { z } from "zod";
import { messageOf } from "../../contracts/errors.ts";
import { type Day, daysFrom } from "../days.ts";
import { ReadError } from "./read-error.ts";
import type { ReadFile } from "./rows.ts";
import { parseTimestamp } from "./times/times.ts";

export const CONTROL_SUFFIX = ".control";
/** Room for a list of about 20,000 merchants. */
const MAX_KB = 256;

const integer = z
  .string()
  .regex(/^-?\d{1,15}$/, "expected a whole number")
  .transform(Number);

const anyDay = z.string().transform((text) => parseTimestamp(text).day);

const controlSchema = z
  .strictObject({
    day: anyDay,
    through: anyDay.optional(),
    records: integer,
    total: integer.optional(),
    merchants: z.array(z.string()).optional(),
  })
  .transform(({ day, through = day, ...rest }) => ({ ...rest, days: daysFrom(day, through) }))
  .refine(({ days }) => days.length >= 1 && days.length <= 366, "expected 1 to 366 days");

export interface Control {
  days: Day[];
  records: number;
  /** In minor units, refunds being negative. */
  total?: number;
  merchants?: string[];
}

function parseYaml(text: string): unknown {
  // Every value is read as text, so that a merchant's id keeps its leading zeros. The library's own
  // check for repeated keys, and its quoting of each error's line, take quadratic time.
  const document = parseDocument(text, {
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw new Error("it is nested too deeply");
  if (error !== undefined) throw error;
  const keys = isMap(document.contents)
    ? document.contents.items.map(({ key }) => String(key))
    : [];
  if (new Set(keys).size < keys.length) throw new Error("a key is given twice");
  return document.toJS({ maxAliasCount: 0 });
}

export async function readControl(path: string): Promise<Control | undefined> {
  const file = path + CONTROL_SUFFIX;
  if (!existsSync(file)) return undefined;
  if ((await stat(file)).size > MAX_KB * 1024) {
    throw new ReadError(`${basename(file)} is too large: a control file may have ${MAX_KB} KB`);
  }
  const text = (await readFile(file, "utf8")).replace(/\r\n?/g, "\n");
  try {
    return controlSchema.parse(parseYaml(text));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue
      ? [...issue.path, issue.message].join(": ")
      : messageOf(error).split("\n")[0];
    throw new ReadError(`${basename(file)} cannot be read: ${cause?.slice(0, 200)}`);
  }
}

/** A control file vouches for one file's records, so it cannot stand beside an archive of several. */
export function checkControlFits(files: number, control: Control | undefined): void {
  if (control === undefined || files === 1) return;
  throw new ReadError(
    `it has a control file, so it must hold one file or sheet, but holds ${files}`,
  );
}

export function checkControl(read: ReadFile, control: Control | undefined): ReadError[] {
  return (["records", "total"] as const).flatMap((figure) => {
    const stated = control?.[figure];
    if (stated === undefined || stated === read[figure]) return [];
    const cause = `the control file has ${figure}: ${stated}, but the file gives ${read[figure]}`;
    return [new ReadError(`${cause}; it may be cut off`)];
  });
}
