import type { Command } from "commander";
import { parsedBy, port } from "../program.ts";
import { runUntilStopped, type ServeOptions, serverCommand } from "./serve-service.ts";

interface EdgeOptions extends ServeOptions {
  adminHost: string;
  adminPort: number;
}

async function serve(options: EdgeOptions): Promise<void> {
  const { serveEdge } = await import("../../edge-server/index.ts");
  await runUntilStopped("edge", () =>
    serveEdge({
      files: options,
      dataDir: options.data,
      address: { host: options.host, port: options.port },
      adminAddress: { host: options.adminHost, port: options.adminPort },
    }),
  );
}

export function serveEdgeCommand(): Command {
  return serverCommand("edge")
    .option("--admin-host <address>", "the address for probes and metrics", "127.0.0.1")
    .option("--admin-port <port>", "their port; 0 takes any free one", parsedBy(port), 0)
    .action(serve);
}
