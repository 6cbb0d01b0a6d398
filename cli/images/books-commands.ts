import type { Command } from "commander";
import { backupCommand, restoreCommand } from "../commands/backup.ts";
import { gapCommand } from "../commands/gap.ts";
import { ledgerCommand } from "../commands/ledger.ts";

/** These open the books, so they belong in the images whose containers have the books' volume. */
export function booksCommands(): Command[] {
  return [ledgerCommand(), backupCommand(), restoreCommand(), gapCommand()];
}
