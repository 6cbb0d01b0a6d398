// Shows the log of operators' actions, as a page and as a card.
import type { VNode } from "preact";
import type { Action } from "../../contracts/messages/actions.ts";
import { outcomeOf, whatWasDone } from "../../contracts/wording/actions.ts";
import { type Polled, usePolled } from "../api/use-polled.ts";
import { dateAndTime, sentence, timeOfDay } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Empty } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { type Column, Table } from "../ui/table.tsx";

const SHOWN = 500;

type Actions = Polled<{ actions: Action[] }>;

export function useActions(limit: number): Actions {
  return usePolled(`v1/actions?limit=${limit}`, 3000);
}

function ActionSummary(action: Action): VNode {
  return (
    <span>
      <strong>{action.by}</strong> {whatWasDone(action)}
    </span>
  );
}

function Outcome(action: Action): VNode {
  const { problem } = action;
  if (problem === null) return <Badge tone="good">Done</Badge>;
  return (
    <>
      <Badge tone="bad">{outcomeOf(action)}</Badge> {sentence(problem)}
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
        <p class="soft">
          The last {SHOWN} actions on rooms and campaigns. Each audit case has its own trail.
        </p>
      </PageHead>
      <Loaded polled={useActions(SHOWN)}>
        {({ actions }) => (
          <div class="card">
            {actions.length === 0 ? (
              <Empty title="Nobody has acted yet">
                Every action on a room or a campaign is listed here, with who took it and when.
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
            {action.problem !== null && <Badge tone="bad">{outcomeOf(action)}</Badge>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
