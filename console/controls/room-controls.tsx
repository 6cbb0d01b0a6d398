import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import type { Client } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { useTask } from "../api/use-task.ts";
import { perSecond, timeOfDay } from "../text/format.ts";
import { Failure } from "../ui/messages.tsx";
import { NoticeDialog, OverrideDialog, ResetDialog } from "./dialogs.tsx";

const DIALOGS = { override: OverrideDialog, notice: NoticeDialog, reset: ResetDialog };

export function RoomControls({ room, onActed }: { room: RoomStatus; onActed: () => void }): VNode {
  const { client, roles } = useSession();
  const { isBusy, failure, run, clearFailure } = useTask();
  const [openDialogName, setOpenDialogName] = useState<keyof typeof DIALOGS | null>(null);
  const mayAct = roles.includes("operator");
  const OpenDialog = openDialogName && DIALOGS[openDialogName];

  // A failed action is logged too, so the page is refreshed either way.
  const act: Client["act"] = (method, path, body) =>
    client.act(method, `v1/rooms/${room.name}/${path}`, body).finally(onActed);
  const openDialog = (dialog: keyof typeof DIALOGS): void => {
    clearFailure();
    setOpenDialogName(dialog);
  };
  // The second click of a double click is ignored, or a double click on Pause would also resume.
  const button = (label: string, onClick: () => void, variant?: string): VNode => (
    <button
      type="button"
      class={variant}
      disabled={!mayAct}
      onClick={({ detail: clicks }) => clicks < 2 && onClick()}
    >
      {label}
    </button>
  );

  return (
    <>
      <div class="controls" aria-busy={isBusy}>
        {room.state === "paused"
          ? button("Resume", () => run(() => act("POST", "resume")), "primary")
          : button("Pause", () => run(() => act("POST", "pause")), "primary")}
        {button("Override rate", () => openDialog("override"))}
        {button("Post notice", () => openDialog("notice"))}
        {button("Reset line", () => openDialog("reset"), "danger-outline")}
        {!mayAct && <p class="soft">Acting needs a token with the operator role.</p>}
      </div>
      {room.override && (
        <div class="in-force">
          <strong>Override</strong>
          <p>
            {perSecond(room.override.admitPerSecond)} until {timeOfDay(room.override.until)}
          </p>
          {button("End override", () => run(() => act("DELETE", "override")))}
        </div>
      )}
      {room.notice !== null && (
        <div class="in-force">
          <strong>Notice</strong>
          <p>{room.notice}</p>
          {button("Take down", () => run(() => act("DELETE", "notice")))}
        </div>
      )}
      <Failure message={failure} />
      {OpenDialog && <OpenDialog room={room} act={act} onClose={() => setOpenDialogName(null)} />}
    </>
  );
}
