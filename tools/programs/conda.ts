import { join } from "node:path";
import { execa } from "execa";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { cachedFolder } from "./find.ts";

/**
 * The path of a program from a pinned conda-forge package, fetched on first use.
 *
 * @example await condaProgram("valkey-server=9.1.0", "valkey-server")
 */
export async function condaProgram(spec: string, command: string): Promise<string> {
  const folder = await cachedFolder(spec.replace("=", "-"), async (draft) => {
    console.error(`Fetching ${spec} from conda-forge.`);
    try {
      const prefix = join(draft, "env");
      await execa`micromamba create --yes --quiet --prefix ${prefix} --override-channels --channel conda-forge ${spec}`;
    } catch (cause) {
      throw new SurgegateError(
        "program_missing",
        `${command} could not be fetched from conda-forge. Install it and put it on PATH, or ` +
          `install micromamba (https://mamba.readthedocs.io).\n${messageOf(cause)}`,
        { cause },
      );
    }
  });
  return join(folder, "env/bin", command);
}
