// The `surgegate` command in the ledger image.
import { serviceCommand } from "../commands/serve-service.ts";
import { booksCommands } from "./books-commands.ts";
import { runImage } from "./run-image.ts";

const serve = serviceCommand("ledger", async () => {
  return (await import("../../budget/ledger/index.ts")).startLedger;
});

await runImage(serve, booksCommands());
