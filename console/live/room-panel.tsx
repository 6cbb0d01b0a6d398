import type { VNode } from "preact";
import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import { RoomControls } from "../controls/room-controls.tsx";
import {
  capitalised,
  dateAndTime,
  formatDuration,
  formatNumber,
  secondsBetween,
  sentence,
  timeOfDay,
  UNKNOWN,
} from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Headline } from "../ui/card.tsx";

const TONES = { open: "good", queueing: "info", paused: "warn", ended: "plain" } as const;
const HOLDS = { paused: "Paused", ended: "Ended", early: "Not open yet", full: "Full" };

export function RoomBadges({ room }: { room: RoomStatus }): VNode {
  const { problem, state, heldBy, campaignClosed } = room;
  if (problem !== null) return <Badge tone="bad">Not answering</Badge>;
  return (
    <>
      <Badge tone={heldBy === "full" ? "warn" : TONES[state]}>
        {heldBy === null ? capitalised(state) : HOLDS[heldBy]}
      </Badge>
      {campaignClosed && <Badge tone="warn">Campaign closed</Badge>}
    </>
  );
}

/** The rate is shown as a number only while it is what decides how many get in. */
function RateHeadline({ room }: { room: RoomStatus }): VNode {
  const { problem, heldBy, worker, admitPerSecond } = room;
  if (problem !== null) return <Headline value={UNKNOWN}>not known</Headline>;
  if ((worker?.mode ?? "enforce") !== "enforce") {
    return <Headline value="No limit">everyone gets in</Headline>;
  }
  if (heldBy === "full") return <Headline value="Full">one in for each one out</Headline>;
  if (heldBy !== null) return <Headline value="0">nobody is admitted</Headline>;
  return <Headline value={formatNumber(admitPerSecond)}>visitors a second</Headline>;
}

/** The admitter's reason, with its times in the browser's time zone. */
function localReason(room: RoomStatus, now: string): string {
  const { heldBy, opensAt, endedBy, endsAt, override, reason } = room;
  const timeUntil = (at: string): string => formatDuration(secondsBetween(now, at));
  if (heldBy === "early" && opensAt !== null) {
    return `The room opens in ${timeUntil(opensAt)}, on ${dateAndTime(opensAt)}.`;
  }
  if (endedBy === "schedule" && endsAt !== null) {
    return `Ended on ${dateAndTime(endsAt)}, as scheduled.`;
  }
  if (heldBy !== null || override === null) return sentence(reason);
  return `Set by ${override.by} until ${timeOfDay(override.until)}, ${timeUntil(override.until)} from now.`;
}

function rateReason(room: RoomStatus, now: string): string {
  if (room.problem !== null) {
    return "The room is not answering. If it is running, it goes to its fallback rate within 10 s.";
  }
  if (room.worker?.mode === "off") return "Surgegate is off, so nothing holds admissions.";
  const reason = localReason(room, now);
  if (room.worker?.mode !== "shadow") return reason;
  const rate =
    room.heldBy === null ? ` It would admit ${formatNumber(room.admitPerSecond)} a second.` : "";
  return `Shadow mode holds nobody back.${rate} ${reason}`;
}

interface RoomPanelProps {
  room: RoomStatus;
  now: string;
  isStale: boolean;
  onActed: () => void;
}

/** The rate, the reason for it, and the controls. */
export function RoomPanel({ room, now, isStale, onActed }: RoomPanelProps): VNode {
  return (
    <section class="card room" aria-label="Rate and controls">
      <div class="rate">
        <h2>Rate</h2>
        <RateHeadline room={room} />
      </div>
      <div class="why">
        <h2>Why</h2>
        <p>{rateReason(room, now)}</p>
      </div>
      <RoomControls room={room} isStale={isStale} onActed={onActed} />
    </section>
  );
}
