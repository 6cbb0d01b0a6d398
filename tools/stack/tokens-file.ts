import { renameSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { followTokensFile } from "../../service/identity/tokens-file.ts";
import { createLogger } from "../../service/log.ts";
import { keptSecretsFolder, type StackSecrets } from "./data-folder.ts";

/**
 * The parts need the stack's own tokens as well as the user's. If the user's are in a file, this
 * keeps a file of both up to date, and names it in `secrets.values` for the parts to follow.
 */
export function relayTokensFile(
  dataDir: string,
  secrets: StackSecrets,
): AsyncDisposable | undefined {
  const file = resolve(keptSecretsFolder(dataDir), "all-tokens");
  const write = (text: string): void => {
    writeFileSync(`${file}.tmp`, text, { mode: 0o600 });
    renameSync(`${file}.tmp`, file);
  };
  const log = createLogger("up", "error");
  const loop = followTokensFile(process.env, log, (text) => write(`${text}\n${secrets.ownTokens}`));
  if (loop === undefined) return undefined;
  write(secrets.values.SURGEGATE_TOKENS ?? "");
  secrets.values.SURGEGATE_TOKENS_FILE = file;
  return {
    [Symbol.asyncDispose]: async () => {
      await loop.stop();
      rmSync(file, { force: true });
    },
  };
}
