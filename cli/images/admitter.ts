// The `surgegate` command in the admitter image.
import { serviceCommand } from "../commands/serve-service.ts";
import { runImage } from "./run-image.ts";

const serve = serviceCommand("admitter", async () => {
  return (await import("../../admitter/index.ts")).startAdmitter;
});

await runImage(serve);
