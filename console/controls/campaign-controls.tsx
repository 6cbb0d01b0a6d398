import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import { randomId } from "../api/random-id.ts";
import { useSession } from "../api/session.ts";
import { money, parseMoney } from "../text/money.ts";
import { inMajorUnits } from "../../contracts/money.ts";
import { Dialog } from "../ui/dialog.tsx";
import { ControlButton } from "./control-button.tsx";

interface CampaignDialogProps {
  name: string;
  status: CampaignStatus;
  /** Posts to a path under the campaign's URL. */
  post: (path: string, body?: object) => Promise<void>;
  onClose: () => void;
}

function PauseDialog({ name, status, post, onClose }: CampaignDialogProps): VNode {
  return (
    <Dialog
      title={`Pause the campaign ${name}?`}
      action="Pause rewards"
      isDangerous
      onClose={onClose}
      onSubmit={() => post("pause")}
    >
      <p>
        Purchases made during the pause earn no reward, even after you resume. Payments, refunds and
        the waiting room carry on, and <strong>{money(status.remaining, status.currency)}</strong>{" "}
        stays in the budget.
      </p>
    </Dialog>
  );
}

function ResumeDialog({ name, status, post, onClose }: CampaignDialogProps): VNode {
  return (
    <Dialog
      title={`Resume the campaign ${name}?`}
      action="Resume rewards"
      onClose={onClose}
      onSubmit={() => post("resume")}
    >
      <p>
        New purchases earn rewards again as the campaign’s rules allow, from the{" "}
        <strong>{money(status.remaining, status.currency)}</strong> that is left. Those made during
        the pause get nothing.
      </p>
    </Dialog>
  );
}

function amountIn(text: string, currency: string): number | null {
  try {
    return parseMoney(text, currency);
  } catch {
    return null;
  }
}

function ReleaseDialog({ name, status, post, onClose }: CampaignDialogProps): VNode {
  const { stranded, currency } = status;
  // One id serves every attempt from this dialog, so a retry after a lost answer releases once.
  const [releaseId] = useState(() => `console-${randomId()}`);
  const [typed, setTyped] = useState(inMajorUnits(stranded, currency));
  const amount = amountIn(typed, currency);
  return (
    <Dialog
      title={`Release stranded money in ${name}?`}
      action={amount === null ? "Release" : `Release ${money(amount, currency)}`}
      isDangerous
      onClose={onClose}
      onSubmit={async (field) =>
        post("releases", {
          releaseId,
          amount: parseMoney(typed, currency),
          reason: field("reason"),
        })
      }
    >
      <p>
        <strong>{money(stranded, currency)}</strong> was set aside after a fault, to pay rewards
        that were promised and then lost. What you release goes back to the budget and can be
        granted to others. Wait until reconciliation has covered the day of the fault. This cannot
        be undone.
      </p>
      <label>
        Amount, in {currency}
        <input
          name="amount"
          inputMode="decimal"
          autocomplete="off"
          required
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </label>
      <label>
        Reason
        <textarea name="reason" rows={2} maxLength={1000} required />
      </label>
    </Dialog>
  );
}

const DIALOGS = { pause: PauseDialog, resume: ResumeDialog, release: ReleaseDialog };

interface CampaignControlsProps {
  name: string;
  status: CampaignStatus;
  onActed: () => void;
}

export function CampaignControls({ name, status, onActed }: CampaignControlsProps): VNode | null {
  const { client, roles } = useSession();
  const [openDialogName, setOpenDialogName] = useState<keyof typeof DIALOGS | null>(null);
  if (!roles.includes("operator")) return null;

  const OpenDialog = openDialogName && DIALOGS[openDialogName];
  const post: CampaignDialogProps["post"] = (path, body) =>
    client.act("POST", `v1/campaigns/${name}/${path}`, body).finally(onActed);
  const open = (dialog: keyof typeof DIALOGS) => (): void => setOpenDialogName(dialog);
  return (
    <div class="campaign-controls">
      {status.status === "open" && (
        <ControlButton onClick={open("pause")}>Pause campaign</ControlButton>
      )}
      {status.status === "paused" && (
        <ControlButton onClick={open("resume")}>Resume campaign</ControlButton>
      )}
      {status.stranded > 0 && (
        <ControlButton onClick={open("release")}>Release stranded</ControlButton>
      )}
      {OpenDialog && (
        <OpenDialog
          name={name}
          status={status}
          post={post}
          onClose={() => setOpenDialogName(null)}
        />
      )}
    </div>
  );
}
