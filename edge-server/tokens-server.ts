// workerd's bindings are fixed at its start, so the Worker asks here for the API tokens in force.
import { once } from "node:events";
import { createServer } from "node:http";
import { followTokensFile } from "../service/identity/tokens-file.ts";
import type { ServiceContext } from "../service/service.ts";

/** `socketPath` must be in a folder that no other user can open. */
export async function serveTokens(
  socketPath: string,
  { secrets, log }: ServiceContext,
): Promise<AsyncDisposable> {
  let tokens = secrets.optional("SURGEGATE_TOKENS") ?? "";
  // With no idle timeout, workerd never sends a request on a connection that is being closed.
  const server = createServer({ keepAliveTimeout: 0 }, (_, response) => response.end(tokens));
  await once(server.listen(socketPath), "listening");
  const file = followTokensFile(process.env, log, (text) => (tokens = text));
  return {
    async [Symbol.asyncDispose]() {
      await file?.stop();
      await server[Symbol.asyncDispose]();
    },
  };
}
