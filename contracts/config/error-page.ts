import { z } from "zod";
import { language, text } from "./room-page.ts";

const textsSchema = z.strictObject({
  busyHeading: text("The heading when the request was shed."),
  passRefusedHeading: text("The heading when Envoy did not accept the pass."),
  unavailableHeading: text("The heading when the site did not answer."),
  invalidHeading: text("The heading for a request that can never succeed."),
  retrying: text("Shown while the page tries again by itself."),
  checkAddress: text("Shown under invalidHeading."),
  formNotSent: text("Shown for a form that surely did not reach the site."),
  formMaybeSent: text("Shown for a form that may have reached the site."),
  back: text("The button that leads back to the form."),
  home: text("The link to the site's first page."),
});

export type ErrorTexts = Required<z.output<typeof textsSchema>>;

export const errorTextsSchema = z
  .record(language, textsSchema)
  .default({})
  .describe("The error page's texts by language. Fifteen languages are built in.");
