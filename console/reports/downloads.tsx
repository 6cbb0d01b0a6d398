import type { ComponentChildren, VNode } from "preact";
import { useSession } from "../api/session.ts";
import { useTask } from "../api/use-task.ts";
import { Card } from "../ui/card.tsx";
import { Failure } from "../ui/messages.tsx";

interface DownloadsProps {
  title: string;
  /** The API's path, to which a file's name is added. */
  path: string;
  names: string[];
  /** Put before a name when the file is saved. */
  prefix?: string;
  children?: ComponentChildren;
}

export function Downloads({
  title,
  path,
  names,
  prefix = "",
  children,
}: DownloadsProps): VNode | null {
  const { client } = useSession();
  const { isBusy, failure, run } = useTask();
  const download = (name: string): Promise<void> =>
    client.download(`${path}/${encodeURIComponent(name)}`, prefix + name);
  if (names.length === 0) return null;
  return (
    <Card title={title}>
      {children}
      <div class="downloads" aria-busy={isBusy}>
        {names.map((name) => (
          <button key={name} type="button" onClick={() => run(() => download(name))}>
            {name}
          </button>
        ))}
      </div>
      <Failure message={failure} />
    </Card>
  );
}

export function PayoutFiles({ run, names }: { run: number; names: string[] }): VNode {
  return (
    <Downloads title="Payout files" path={`v1/audit/runs/${run}/payout-files`} names={names}>
      <p class="soft">
        These cover every merchant of run {run}. Send a file to the bank only once.
      </p>
    </Downloads>
  );
}
