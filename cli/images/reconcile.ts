// The `surgegate` command in the reconcile image.
import { reconcileCommand } from "../commands/reconcile.ts";
import { serviceCommand } from "../commands/serve-service.ts";
import { booksCommands } from "./books-commands.ts";
import { runImage } from "./run-image.ts";

const serve = serviceCommand("reconcile", async () => {
  return (await import("../../reconcile/index.ts")).startReconcile;
});

await runImage(serve, [reconcileCommand(), ...booksCommands()]);
