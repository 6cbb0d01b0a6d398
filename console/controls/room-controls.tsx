import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Override, RoomStatus } from "../../contracts/messages/admitter.ts";
import type { Client } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { useTask } from "../api/use-task.ts";
import { perSecond, timeOfDay } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Failure } from "../ui/messages.tsx";
import { ControlButton } from "./control-button.tsx";
import {
  EndDialog,
  NoticeDialog,
  OverrideDialog,
  ReopenDialog,
  ResetDialog,
} from "./room-dialogs.tsx";
import { InviteDialog } from "./invite-dialog.tsx";

const DIALOGS = {
  override: OverrideDialog,
  notice: NoticeDialog,
  invite: InviteDialog,
  end: EndDialog,
  reopen: ReopenDialog,
  reset: ResetDialog,
};

function OverrideState({ room, override }: { room: RoomStatus; override: Override }): VNode {
  const terms = `${perSecond(override.admitPerSecond)} until ${timeOfDay(override.until)}`;
  if (!room.isOverrideInForce) {
    return (
      <p>
        {terms} <Badge tone="bad">Not in force</Badge> The room is not answering. The override is
        saved, and takes effect if the room answers before then.
      </p>
    );
  }
  return (
    <p>
      {terms} <Badge tone="good">In force</Badge>
      {room.heldBy !== null && " It admits nobody while the room is held."}
    </p>
  );
}

interface RoomControlsProps {
  room: RoomStatus;
  /** Whether the admitter has stopped answering. */
  isStale: boolean;
  onActed: () => void;
}

export function RoomControls({ room, isStale, onActed }: RoomControlsProps): VNode {
  const { client, roles } = useSession();
  const keepsFailure = isStale || room.problem !== null;
  const { isBusy, failure, run, clearFailure } = useTask({ keepsFailure });
  const [openDialogName, setOpenDialogName] = useState<keyof typeof DIALOGS | null>(null);
  const OpenDialog = openDialogName && DIALOGS[openDialogName];
  const hasEnded = room.state === "ended";

  // A failed action is logged too, so the page is refreshed either way.
  const act: Client["act"] = <Answer,>(...[method, path, body]: Parameters<Client["act"]>) =>
    client.act<Answer>(method, `v1/rooms/${room.name}/${path}`, body).finally(onActed);
  const send = (method: "POST" | "DELETE", path: string) => (): void =>
    run(() => act(method, path));
  const open = (dialog: keyof typeof DIALOGS) => (): void => {
    clearFailure();
    setOpenDialogName(dialog);
  };

  return (
    <>
      <div class="controls" aria-busy={isBusy}>
        {room.state === "paused" ? (
          <ControlButton variant="primary" onClick={send("POST", "resume")}>
            Resume
          </ControlButton>
        ) : (
          <ControlButton variant="primary" isDisabled={hasEnded} onClick={send("POST", "pause")}>
            Pause
          </ControlButton>
        )}
        <ControlButton onClick={open("override")}>Override rate</ControlButton>
        <ControlButton onClick={open("notice")}>Post notice</ControlButton>
        <ControlButton onClick={open("invite")}>Invite</ControlButton>
        {room.endedBy === "operator" ? (
          <ControlButton onClick={open("reopen")}>Reopen room</ControlButton>
        ) : (
          <ControlButton variant="danger-outline" onClick={open("end")}>
            End room
          </ControlButton>
        )}
        <ControlButton variant="danger-outline" onClick={open("reset")}>
          Reset line
        </ControlButton>
        {!roles.includes("operator") && <p class="soft">Acting needs the operator role.</p>}
      </div>
      {room.override && (
        <div class="in-force">
          <strong>Override</strong>
          <OverrideState room={room} override={room.override} />
          <ControlButton onClick={send("DELETE", "override")}>End override</ControlButton>
        </div>
      )}
      {room.notice !== null && (
        <div class="in-force">
          <strong>Notice</strong>
          <p>{room.notice}</p>
          <ControlButton onClick={send("DELETE", "notice")}>Take down</ControlButton>
        </div>
      )}
      <Failure message={failure} />
      {OpenDialog && <OpenDialog room={room} act={act} onClose={() => setOpenDialogName(null)} />}
    </>
  );
}
