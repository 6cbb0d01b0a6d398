import { join } from "node:path";
import { execa } from "execa";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { cachedFolder } from "./find.ts";

/**
 * The path of a program from a pinned conda-forge package, fetched on first use.
 *
 * @example await condaProgram("valkey-server=9.1.0", "valkey-server")
 */
export async function condaProgram(
  spec: string,
  command: string,
  cacheHome?: string,
): Promise<string> {
  async function install(draft: string, finalFolder: string): Promise<void> {
    console.error(`Fetching ${spec} from conda-forge.`);
    // Programs have paths written into them at installation, which must hold after the draft is renamed.
    const where = ["--prefix", join(draft, "env"), "--relocate-prefix", join(finalFolder, "env")];
    try {
      await execa`micromamba create --yes --quiet ${where} --override-channels --channel conda-forge ${spec}`;
    } catch (cause) {
      throw new SurgegateError(
        "program_missing",
        `${command} could not be fetched from conda-forge. Install it and put it on PATH, or ` +
          `install micromamba (https://mamba.readthedocs.io).\n${messageOf(cause)}`,
        { cause },
      );
    }
  }
  return join(await cachedFolder(spec.replace("=", "-"), install, cacheHome), "env/bin", command);
}
