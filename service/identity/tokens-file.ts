import { readFile } from "node:fs/promises";
import { messageOf } from "../../contracts/errors.ts";
import { every, type Loop } from "../every.ts";
import type { Logger } from "../log.ts";

const CHECK_EVERY_MS = 250;

/**
 * Calls `apply` with the text of the file that `SURGEGATE_TOKENS_FILE` names, at the start and after
 * each change. While the file cannot be read, the tokens in force stay in force.
 */
export function followTokensFile(
  environment: NodeJS.ProcessEnv,
  log: Logger,
  apply: (text: string) => void,
): Loop | undefined {
  const file = environment.SURGEGATE_TOKENS_FILE;
  if (!file) return undefined;
  let lastRead: string | undefined;
  let applied: string | undefined;
  let lastProblem: string | undefined;

  async function check(): Promise<void> {
    const text = await readFile(file ?? "", "utf8");
    // An editor may empty the file before it writes it, so a text counts once it is read twice.
    const isSettled = text === lastRead;
    lastRead = text;
    lastProblem = undefined;
    if (!isSettled || text === applied) return;
    applied = text;
    apply(text);
    log.info("the tokens file was read");
  }

  return every(CHECK_EVERY_MS, check, (error) => {
    const problem = messageOf(error);
    if (problem !== lastProblem) log.error({ problem }, "the tokens file has a problem");
    lastProblem = problem;
  });
}
