import type { VNode } from "preact";
import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import { RoomControls } from "../controls/room-controls.tsx";
import {
  capitalised,
  formatNumber,
  secondsBetween,
  sentence,
  formatDuration,
  timeOfDay,
} from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";

const TONES = { open: "good", queueing: "info", paused: "warn", ended: "plain" } as const;

export function RoomBadges({ room }: { room: RoomStatus }): VNode {
  if (room.problem !== null) return <Badge tone="bad">Not answering</Badge>;
  return (
    <>
      <Badge tone={TONES[room.state]}>{capitalised(room.state)}</Badge>
      {room.campaignClosed && <Badge tone="warn">Campaign closed</Badge>}
    </>
  );
}

function rateReason({ problem, state, override, reason }: RoomStatus, now: string): string {
  if (problem !== null)
    return "The room may not be receiving this rate, and then uses its fallback.";
  if (override === null || state === "paused") return sentence(reason);
  const left = formatDuration(secondsBetween(now, override.until));
  return `Set by ${override.by} until ${timeOfDay(override.until)}, ${left} from now.`;
}

interface RoomPanelProps {
  room: RoomStatus;
  now: string;
  onActed: () => void;
}

/** The rate, the reason for it, and the controls. */
export function RoomPanel({ room, now, onActed }: RoomPanelProps): VNode {
  return (
    <section class="card room" aria-label="Rate and controls">
      <div class="rate">
        <h2>Rate</h2>
        <p class="headline">
          <strong>{formatNumber(room.admitPerSecond)}</strong> <span>visitors a second</span>
        </p>
      </div>
      <div class="why">
        <h2>Why</h2>
        <p>{rateReason(room, now)}</p>
      </div>
      <RoomControls room={room} onActed={onActed} />
    </section>
  );
}
