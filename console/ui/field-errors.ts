// The server names a refused field as its API does, such as `admitPerSecond`. A person knows it by
// its label, so a form's fields carry the API's names and the refusal is reworded here.
import { Problem } from "../api/client.ts";
import { capitalised } from "../text/format.ts";

/** Returns the error with the field's label in place of its name, and puts the cursor there. */
export function withLabel(error: unknown, form: HTMLFormElement): unknown {
  if (!(error instanceof Problem) || error.field === undefined) return error;
  const [name = ""] = error.field.split(".");
  const input = form.elements.namedItem(name) as HTMLInputElement | null;
  if (input instanceof HTMLElement) input.focus();
  const prefix = `${error.field}: `;
  if (!error.message.startsWith(prefix)) return error;

  const labelText = input?.labels?.[0]?.firstChild?.textContent;
  const words = capitalised(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
  // A label may go on to explain the field after a comma or in brackets.
  const [label] = (labelText ?? words).split(/,| \(/);
  return new Problem(error.code, `${label}: ${error.message.slice(prefix.length)}`);
}
