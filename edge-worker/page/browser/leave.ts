// How the page leaves once the visitor is admitted.
import { sleep } from "./sleep.ts";
import { data, find } from "./screen.ts";

/** The page stays this long before it goes back to a form, so the visitor can read why. */
const READING_SECONDS = 8;

/** Goes back through the history if it can, because the browser keeps what was typed there. */
function goBack(path: string): void {
  if (history.length > 1) history.back();
  else location.replace(location.origin + path);
}

function sendKeptForm(backTo: string | undefined): void {
  const form = find<HTMLFormElement>("form");
  form.action += location.hash;
  // This entry of the history is the original POST, which the back button would offer to repeat.
  history.replaceState(null, "", backTo === undefined ? location.href : location.origin + backTo);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  form.submit();
}

export function bindBackLink(): void {
  const { form } = data;
  if (form?.backTo === undefined || form.outcome === "kept") return;
  const { backTo } = form;
  find(".sg-back").onclick = (event) => {
    event.preventDefault();
    goBack(backTo);
  };
}

export async function leave(): Promise<void> {
  const { form } = data;
  if (form === undefined) return location.reload();
  if (form.outcome === "kept") return sendKeptForm(form.backTo);
  if (form.backTo === undefined) return;
  await sleep(Math.max(0, READING_SECONDS - performance.now() / 1000), 0);
  goBack(form.backTo);
}
