// The file that `rehearse --script` names: a script, or a HAR recording to make one from.
import { readFile, stat } from "node:fs/promises";
import { messageOf, SurgegateError } from "../../../contracts/errors.ts";

const MIB = 1024 * 1024;
const MAX_MIB = { script: 1, har: 256 };

export interface ScriptFile {
  format: keyof typeof MAX_MIB;
  text: string;
}

export async function readScriptFile(file: string): Promise<ScriptFile> {
  try {
    const { size } = await stat(file);
    if (size > MAX_MIB.har * MIB) throw new Error(`it is larger than ${MAX_MIB.har} MiB`);
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
    if (/\.har$/i.test(file) || /^\s*\{\s*"log"\s*:/.test(text)) return { format: "har", text };
    if (size > MAX_MIB.script * MIB) throw new Error(`it is larger than ${MAX_MIB.script} MiB`);
    return { format: "script", text };
  } catch (cause) {
    const message = `${file} cannot be read as UTF-8 text: ${messageOf(cause)}`;
    throw new SurgegateError("bad_script", message, { cause });
  }
}
