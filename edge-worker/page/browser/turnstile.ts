import { TURNSTILE_ACTION, TURNSTILE_ORIGIN } from "../../http/page-names.ts";
import { data, find, showWarning } from "./screen.ts";

declare global {
  var turnstile:
    | { render(parent: HTMLElement, options: object): string; remove(widget: string): void }
    | undefined;
}

function loadTurnstile(): Promise<unknown> {
  const script = document.createElement("script");
  script.src = `${TURNSTILE_ORIGIN}/turnstile/v0/api.js?render=explicit`;
  return new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = reject;
    document.head.append(script);
  });
}

/** Shows the widget until it gives a token, which is good for one join. */
export async function turnstileToken(sitekey: string): Promise<string> {
  if (globalThis.turnstile === undefined) await loadTurnstile();
  let widget = "";
  const token = await new Promise<string>((resolve) => {
    const options = {
      sitekey,
      action: TURNSTILE_ACTION,
      // Turnstile takes a language and a country, but no tag such as zh-Hans or es-419.
      language: /-\w{3}/.test(data.language) ? "auto" : data.language,
      callback: resolve,
      // The widget tries again by itself.
      "error-callback": () => showWarning("checkFailed"),
    };
    widget = turnstile?.render(find(".sg-challenge"), options) ?? "";
  });
  turnstile?.remove(widget);
  return token;
}
