import { type Transfer, visitorPath } from "../../../contracts/messages/visitor.ts";
import { data, find } from "./screen.ts";

async function showCode(): Promise<void> {
  const path = encodeURIComponent(location.pathname + location.search);
  const response = await fetch(`${visitorPath(data.room, "transfer")}?return=${path}`);
  if (!response.ok) throw new Error(response.statusText);
  const { url, qrCode } = (await response.json()) as Transfer;
  find<HTMLImageElement>("details img").src = qrCode;
  find<HTMLAnchorElement>("details a").href = url;
}

/** A code soon expires, so a new one is fetched each time that the control is opened. */
export function bindTransfer(): void {
  const details = find<HTMLDetailsElement>("details");
  details.ontoggle = () => {
    if (details.open) showCode().catch(() => (details.open = false));
  };
}
