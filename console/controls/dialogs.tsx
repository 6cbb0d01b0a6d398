import type { VNode } from "preact";
import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import type { MAX_NOTICE_LENGTH } from "../../contracts/messages/room.ts";
import type { Client } from "../api/client.ts";
import { formatNumber, formatDuration } from "../text/format.ts";
import { Dialog } from "../ui/dialog.tsx";

const NOTICE_LENGTH: typeof MAX_NOTICE_LENGTH = 500;
const OVERRIDE_SECONDS = [60, 300, 900, 3600, 14_400];

export interface RoomDialogProps {
  room: RoomStatus;
  /** Takes paths relative to the room's URL. */
  act: Client["act"];
  onClose: () => void;
}

export function OverrideDialog({ room, act, onClose }: RoomDialogProps): VNode {
  return (
    <Dialog
      title={`Override the rate of ${room.name}`}
      action="Set the rate"
      onClose={onClose}
      onSubmit={(field) =>
        act("PUT", "override", {
          admitPerSecond: Number(field("rate")),
          forSeconds: Number(field("seconds")),
        })
      }
    >
      <p>
        The rate is {formatNumber(room.admitPerSecond)} a second now. Yours holds whatever the
        latency, and Envoy still sheds load if the backend is overrun. Then the admitter takes over
        again.
      </p>
      <label>
        Visitors a second
        <input name="rate" type="number" inputMode="decimal" min={0} step="any" required />
      </label>
      <label>
        For how long
        <select name="seconds">
          {OVERRIDE_SECONDS.map((seconds) => (
            <option key={seconds} value={seconds} selected={seconds === 300}>
              {formatDuration(seconds)}
            </option>
          ))}
        </select>
      </label>
    </Dialog>
  );
}

export function NoticeDialog({ room, act, onClose }: RoomDialogProps): VNode {
  return (
    <Dialog
      title={`Post a notice in ${room.name}`}
      action="Post"
      onClose={onClose}
      onSubmit={(field) => act("PUT", "notice", { text: field("text") })}
    >
      <p>Everyone who waits sees it, as plain text, until you take it down.</p>
      <label>
        Notice, up to {NOTICE_LENGTH} characters
        <textarea
          name="text"
          rows={4}
          maxLength={NOTICE_LENGTH}
          defaultValue={room.notice ?? ""}
          required
        />
      </label>
    </Dialog>
  );
}

export function ResetDialog({ room, act, onClose }: RoomDialogProps): VNode {
  return (
    <Dialog
      title={`Reset the line of ${room.name}?`}
      action="Void every ticket"
      isDangerous
      onClose={onClose}
      onSubmit={async (field) => {
        if (field("name").trim() !== room.name) throw new Error(`type “${room.name}” to confirm`);
        await act("POST", "reset");
      }}
    >
      <p>
        Everyone in line (<strong>{formatNumber(room.waiting)}</strong> now) loses their place and
        has to join again. Visitors already inside stay. This cannot be undone.
      </p>
      <label>
        Type the room’s name to confirm
        <input name="name" autocomplete="off" autocapitalize="none" required />
      </label>
    </Dialog>
  );
}
