// Shows the log of operators' actions, as a page and as a card.
import type { VNode } from "preact";
import type { Action } from "../../contracts/messages/admitter.ts";
import { type Polled, usePolled } from "../api/use-polled.ts";
import { dateAndTime, sentence, timeOfDay } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Empty } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { type Column, Table } from "../ui/table.tsx";

const SHOWN = 500;

const ACTION_VERBS: Record<Action["action"], string> = {
  pause: "paused",
  resume: "resumed",
  reset: "reset the line of",
  override: "overrode the rate of",
  endOverride: "ended the override of",
  notice: "posted a notice in",
  endNotice: "took down the notice in",
};

type Actions = Polled<{ actions: Action[] }>;

export function useActions(limit: number): Actions {
  return usePolled(`v1/actions?limit=${limit}`, 3000);
}

function ActionSummary({ by, action, room }: Action): VNode {
  return (
    <span>
      <strong>{by}</strong> {ACTION_VERBS[action]} {room}
    </span>
  );
}

function Outcome({ problem }: Action): VNode {
  if (problem === null) return <Badge tone="good">Done</Badge>;
  return (
    <>
      <Badge tone="bad">Not confirmed</Badge> {sentence(problem)}
    </>
  );
}

const COLUMNS: Column<Action>[] = [
  { title: "When", cell: ({ at }) => dateAndTime(at) },
  { title: "Who did what", kind: "prose", cell: (action) => <ActionSummary {...action} /> },
  { title: "Detail", kind: "prose", cell: ({ detail }) => detail },
  { title: "Outcome", kind: "prose", cell: (action) => <Outcome {...action} /> },
];

export function ActivityPage(): VNode {
  return (
    <>
      <PageHead title="Activity">
        <p class="soft">The last {SHOWN} actions on rooms. Each audit case has its own trail.</p>
      </PageHead>
      <Loaded polled={useActions(SHOWN)}>
        {({ actions }) => (
          <div class="card">
            {actions.length === 0 ? (
              <Empty title="Nobody has acted yet">
                Every pause, override, notice and reset is listed here, with its token’s name.
              </Empty>
            ) : (
              <Table label="Actions" columns={COLUMNS} rows={actions} />
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}

export function RecentActions({ actions: { data } }: { actions: Actions }): VNode {
  return (
    <Card title="Recent activity" aside={<a href="#/activity">See all</a>}>
      {data?.actions.length === 0 && <p class="soft">Nobody has acted yet.</p>}
      <ul class="recent-actions">
        {data?.actions.map((action) => (
          <li key={action.at}>
            <time title={dateAndTime(action.at)}>{timeOfDay(action.at)}</time>
            <ActionSummary {...action} />
            {action.problem !== null && <Badge tone="bad">Not confirmed</Badge>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
