// The `surgegate` command in the sidecar image.
import { serviceCommand } from "../commands/serve-service.ts";
import { runImage } from "./run-image.ts";

const serve = serviceCommand("sidecar", async () => {
  return (await import("../../budget/sidecar/index.ts")).startSidecar;
});

await runImage(serve);
