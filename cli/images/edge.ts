// The `surgegate` command in the edge image.
import { edgeCommand } from "../commands/serve-edge.ts";
import { runImage } from "./run-image.ts";

await runImage(edgeCommand());
