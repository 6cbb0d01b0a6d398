import type { VNode } from "preact";
import type { PolledCampaign } from "../../contracts/messages/admitter.ts";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import {
  CAMPAIGN_STATES,
  type CampaignState,
  campaignState,
  describeOffer,
} from "../../contracts/wording/campaigns.ts";
import { CampaignControls } from "../controls/campaign-controls.tsx";
import { dateAndTime, secondsBetween, formatDuration, timeOfDay } from "../text/format.ts";
import { money, compactMoney } from "../text/money.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Card, Facts, Headline } from "../ui/card.tsx";
import { Empty } from "../ui/messages.tsx";
import { Chart } from "./chart.tsx";
import type { Timeline } from "./timeline.ts";

const TONES: Record<CampaignState, Tone> = {
  open: "good",
  paused: "warn",
  closed: "bad",
  not_started: "info",
  ended: "plain",
  shadow: "warn",
  daily_budget: "warn",
};

function forecast(latest: CampaignStatus, now: string): string {
  const { exhaustsAt, burnPerSecond, remaining, remainingToday = Infinity, endsAt } = latest;
  if (exhaustsAt !== null) return `runs out in ${formatDuration(secondsBetween(now, exhaustsAt))}`;
  if (burnPerSecond === 0) return "and nothing is being spent";
  const secondsToEnd = endsAt === undefined ? Infinity : secondsBetween(now, endsAt);
  if (remainingToday < remaining) return "and the daily budget limits the pace";
  return secondsToEnd < Infinity
    ? `which outlasts the end in ${formatDuration(secondsToEnd)}`
    : "with no end in sight";
}

function budgetCaption(latest: CampaignStatus, now: string): string {
  const { startsAt = now, endsAt = now } = latest;
  switch (campaignState(latest)) {
    case "open":
      return `left, ${forecast(latest, now)}`;
    case "not_started":
      return `left. Rewards start on ${dateAndTime(startsAt)}`;
    case "ended":
      return `unspent. Rewards ended on ${dateAndTime(endsAt)}`;
    case "shadow":
      return "left. Rewards are counted, and none is granted";
    case "daily_budget":
      return "left. No more rewards until the campaign’s next day";
    default:
      return "left, and no rewards are granted";
  }
}

interface BudgetCardProps {
  campaign: PolledCampaign;
  now: string;
  timeline: Timeline;
  onActed: () => void;
}

export function BudgetCard({ campaign, now, timeline, onActed }: BudgetCardProps): VNode {
  const { name, latest, lastSeenAt, problem } = campaign;
  const title = `Budget: ${name}`;
  if (latest === null || lastSeenAt === null) {
    return (
      <Card title={title}>
        <Empty title="Not known">The sidecar has not answered for this campaign.</Empty>
      </Card>
    );
  }

  const { currency, budget, granted, stranded, remaining, remainingToday, burnPerSecond } = latest;
  const state = campaignState(latest);
  const isFresh = problem === null;
  const badge = (
    <Badge tone={isFresh ? TONES[state] : "plain"}>
      {isFresh ? CAMPAIGN_STATES[state] : "Old figures"}
    </Badge>
  );
  const facts = {
    Budget: money(budget, currency),
    Granted: money(granted, currency),
    ...(stranded > 0 && { Stranded: money(stranded, currency) }),
    ...(remainingToday !== undefined && {
      "Left today": money(Math.min(remaining, remainingToday), currency),
    }),
    ...(isFresh && state === "open" && { Pace: `${compactMoney(burnPerSecond, currency)}/s` }),
    ...(latest.offer && { Reward: describeOffer(latest.offer, (sum) => money(sum, currency)) }),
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
      <CampaignControls name={name} status={latest} onActed={onActed} />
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
