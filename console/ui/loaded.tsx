import type { ComponentChildren, VNode } from "preact";
import { Problem } from "../api/client.ts";
import type { Polled } from "../api/use-polled.ts";
import { sentence, timeOfDay } from "../text/format.ts";
import { Banner, Empty } from "./messages.tsx";

function Unavailable({ error }: { error: Error }): VNode {
  const code = error instanceof Problem ? error.code : undefined;
  if (code === "forbidden") {
    return <Empty title="You may not see this">{sentence(error.message)}</Empty>;
  }
  if (code === "no_reconciliation") {
    return (
      <Empty title="Reconciliation is not set up">
        Run <code>surgegate serve reconcile</code>, and give its address as{" "}
        <code>reconcile.url</code> in the config.
      </Empty>
    );
  }
  return <Empty title="This cannot be shown">{sentence(error.message)}</Empty>;
}

interface LoadedProps<Data> {
  polled: Polled<Data>;
  children: (data: Data) => ComponentChildren;
}

/** Renders the data, with a warning if its refresh failed. With no data, it shows the reason. */
export function Loaded<Data>({ polled, children }: LoadedProps<Data>): VNode {
  const { data, requestedAtMs = 0, error } = polled;
  if (data === undefined) {
    return (
      <div class="card">{error ? <Unavailable error={error} /> : <Empty title="Loading…" />}</div>
    );
  }
  return (
    <>
      {error && (
        <Banner tone="warn" title={`As of ${timeOfDay(requestedAtMs)}.`}>
          {sentence(error.message)}
        </Banner>
      )}
      {children(data)}
    </>
  );
}
