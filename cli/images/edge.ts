// The `surgegate` command in the edge image.
import { serveEdgeCommand } from "../commands/serve-edge.ts";
import { runImage } from "./run-image.ts";

await runImage(serveEdgeCommand());
