import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Invites, MAX_INVITES } from "../../contracts/messages/invites.ts";
import { MAIN_LANE, OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import { dateAndTime, formatDuration, pluralize } from "../text/format.ts";
import { Dialog } from "../ui/dialog.tsx";
import type { Fields } from "../ui/form.tsx";
import type { RoomDialogProps } from "./room-dialogs.tsx";

/** The type keeps this equal to the API's limit, without putting the schemas in the page's bundle. */
const MAX_ACCOUNTS: typeof MAX_INVITES = 500;
const DAY_SECONDS = 86_400;
const VALID_SECONDS = [3600, DAY_SECONDS, 7 * DAY_SECONDS, 30 * DAY_SECONDS];

/** Accounts are pasted from a spreadsheet's column or row, or from a mail's list of addresses. */
function accountsIn(text: string): string[] {
  const accounts = text.split(/[\n\t,;]/).map((account) => account.trim());
  return [...new Set(accounts.filter((account) => account !== ""))];
}

function MintedDialog({ minted, onClose }: { minted: Invites; onClose: () => void }): VNode {
  const { invites, expiresAt } = minted;
  const lines = invites.map(({ account, link }) =>
    invites.length > 1 ? `${account}\t${link}` : link,
  );
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(lines.join("\n"));
    } catch {
      throw new Error("the browser does not let this page copy, so select the links and copy them");
    }
  };
  return (
    <Dialog
      title={`${pluralize(invites.length, "invite link")} minted`}
      action="Copy and close"
      cancel="Close"
      onClose={onClose}
      onSubmit={copy}
    >
      <p>Valid until {dateAndTime(expiresAt)}. Surgegate keeps no copy, so take them now.</p>
      <label>
        Links
        <textarea rows={5} wrap="off" readOnly defaultValue={lines.join("\n")} />
      </label>
    </Dialog>
  );
}

export function InviteDialog({ room, act, onClose }: RoomDialogProps): VNode {
  const [accounts, setAccounts] = useState<string[]>([]);
  const [minted, setMinted] = useState<Invites | null>(null);
  if (minted !== null) return <MintedDialog minted={minted} onClose={onClose} />;

  const lanes = Object.keys(room.lanes ?? {}).filter((lane) => lane !== OVERFLOW_LANE);
  const mint = async (field: Fields): Promise<void> => {
    const lane = field("lane");
    const request = {
      accounts,
      lane: lane === "" || lane === MAIN_LANE ? undefined : lane,
      url: field("url").trim() || undefined,
      validForSeconds: Number(field("validForSeconds")),
    };
    setMinted(await act<Invites>("POST", "invites", request));
  };
  return (
    <Dialog
      title={`Invite people to ${room.name}`}
      action={`Mint ${pluralize(accounts.length, "link")}`}
      staysOpen
      onClose={onClose}
      onSubmit={mint}
    >
      <p>
        Each account gets one link, which holds one place in line for whoever opens it. A link
        cannot be withdrawn before it expires.
      </p>
      <label>
        Accounts, one a line and up to {MAX_ACCOUNTS}
        <textarea
          name="accounts"
          rows={4}
          required
          onInput={({ currentTarget }) => setAccounts(accountsIn(currentTarget.value))}
        />
      </label>
      {lanes.length > 1 && (
        <label>
          Lane
          <select name="lane">
            {lanes.map((lane) => (
              <option key={lane}>{lane}</option>
            ))}
          </select>
        </label>
      )}
      <label>
        Valid for
        <select name="validForSeconds">
          {VALID_SECONDS.map((seconds) => (
            <option key={seconds} value={seconds} selected={seconds === 7 * DAY_SECONDS}>
              {formatDuration(seconds)}
            </option>
          ))}
        </select>
      </label>
      <label>
        Page to open (optional)
        <input name="url" autocapitalize="none" placeholder="The room’s first page" />
      </label>
    </Dialog>
  );
}
