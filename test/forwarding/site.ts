// The Worker in workerd and a real Envoy, in front of a backend that the test supplies.
import { renderWorker } from "../../render/worker.ts";
import { startSite } from "../../envoy-filter/testing/site.ts";
import { freePort, urlOf } from "../../tools/programs/ports.ts";
import { startEdge } from "../../tools/stack/edge.ts";
import { secrets } from "../support/fixtures.ts";

/** `options` go to the Envoy's `startSite`, and `edgeSecrets` replace the Worker's own. */
export async function startEdgeAndEnvoy(input = {}, { edgeSecrets, ...options } = {}) {
  await using started = new AsyncDisposableStack();
  const [edgePort, port] = [await freePort(), await freePort()];
  const addresses = { url: urlOf(edgePort), origin: urlOf(port), ...input.edge };
  const site = started.use(
    await startSite({ ...input, edge: addresses }, { port, workers: 1, ...options }),
  );
  const edge = await startEdge({
    files: await renderWorker(site.loaded),
    secrets: { ...secrets, ...edgeSecrets },
    dataDir: site.folder,
    port: edgePort,
  });
  started.defer(() => edge.stop());
  const running = started.move();
  const stop = () => running.disposeAsync();
  return { ...site, edge, stop, [Symbol.asyncDispose]: stop };
}
