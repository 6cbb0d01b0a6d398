import type { VNode } from "preact";
import type { PolledCampaign } from "../../contracts/messages/admitter.ts";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import { capitalised, secondsBetween, formatDuration, timeOfDay } from "../text/format.ts";
import { money, compactMoney } from "../text/money.ts";
import { Badge } from "../ui/badge.tsx";
import { Card, Facts, Headline } from "../ui/card.tsx";
import { Empty } from "../ui/messages.tsx";
import { Chart } from "./chart.tsx";
import type { Timeline } from "./timeline.ts";

const TONES = { open: "good", paused: "warn", closed: "bad" } as const;

function budgetCaption({ status, exhaustsAt }: CampaignStatus, now: string): string {
  if (status !== "open") return "left, and no rewards are granted";
  if (exhaustsAt === null) return "left, and nothing is being spent";
  return `left, runs out in ${formatDuration(secondsBetween(now, exhaustsAt))}`;
}

interface BudgetCardProps {
  campaign: PolledCampaign;
  now: string;
  timeline: Timeline;
}

export function BudgetCard({ campaign, now, timeline }: BudgetCardProps): VNode {
  const { name, latest, lastSeenAt, problem } = campaign;
  const title = `Budget: ${name}`;
  if (latest === null || lastSeenAt === null) {
    return (
      <Card title={title}>
        <Empty title="Not known">The sidecar has not answered for this campaign.</Empty>
      </Card>
    );
  }

  const { status, currency, budget, granted, stranded, remaining, burnPerSecond } = latest;
  const isFresh = problem === null;
  const badge = (
    <Badge tone={isFresh ? TONES[status] : "plain"}>
      {isFresh ? capitalised(status) : "Old figures"}
    </Badge>
  );
  const facts = {
    Budget: money(budget, currency),
    Granted: money(granted, currency),
    ...(stranded > 0 && { Stranded: money(stranded, currency) }),
    ...(isFresh && { Pace: `${compactMoney(burnPerSecond, currency)}/s` }),
  };
  return (
    <Card title={title} aside={badge}>
      <Headline value={money(remaining, currency)}>
        {isFresh ? budgetCaption(latest, now) : `left at ${timeOfDay(lastSeenAt)}`}
      </Headline>
      <Facts facts={facts} />
      <Chart
        timeline={timeline}
        format={(amount) => money(amount, currency)}
        axisLabel={(amount) => compactMoney(amount, currency)}
        series={[
          {
            label: "Left",
            color: "green",
            variant: "area",
            read: (at) => at.campaigns[name]?.remaining,
          },
        ]}
      />
    </Card>
  );
}

export function NoBudgetCard(): VNode {
  return (
    <Card title="Budget">
      <Empty title="No campaigns">
        Add one under <code>campaigns</code> in the config, and its budget shows here.
      </Empty>
    </Card>
  );
}
