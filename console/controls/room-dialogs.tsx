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
          admitPerSecond: Number(field("admitPerSecond")),
          forSeconds: Number(field("forSeconds")),
        })
      }
    >
      <p>
        {room.problem !== null && "The room is not answering, so your rate waits until it does. "}
        {room.problem === null &&
          room.heldBy === null &&
          `The rate is ${formatNumber(room.admitPerSecond)} a second now. `}
        Your rate holds whatever the latency, and Envoy still sheds load if the backend is overrun.
        Then the admitter takes over again.
      </p>
      <label>
        Visitors a second
        <input
          name="admitPerSecond"
          type="number"
          inputMode="decimal"
          min={0}
          step="any"
          required
        />
      </label>
      <label>
        For how long
        <select name="forSeconds">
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

export function EndDialog({ room, act, onClose }: RoomDialogProps): VNode {
  return (
    <Dialog
      title={`End ${room.name} now?`}
      action="End the room"
      isDangerous
      onClose={onClose}
      onSubmit={(field) => act("POST", "end", { message: field("message").trim() || undefined })}
    >
      <p>
        Nobody more joins or is admitted. Everyone in line (
        <strong>{formatNumber(room.waiting)}</strong> now) is told that it has ended, with your
        message. Visitors already inside stay. If you reopen the room, people have their places
        again.
      </p>
      <label>
        Message, up to {NOTICE_LENGTH} characters (optional)
        <textarea name="message" rows={3} maxLength={NOTICE_LENGTH} placeholder="Sold out" />
      </label>
    </Dialog>
  );
}

export function ReopenDialog({ room, act, onClose }: RoomDialogProps): VNode {
  return (
    <Dialog
      title={`Reopen ${room.name}?`}
      action="Reopen"
      onClose={onClose}
      onSubmit={() => act("POST", "resume")}
    >
      <p>
        The end and its message are withdrawn, and so is any pause. People may join again, and those
        in line (<strong>{formatNumber(room.waiting)}</strong> now) are admitted in their order, as
        far as the room’s schedule allows.
      </p>
    </Dialog>
  );
}
