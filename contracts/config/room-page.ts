import { z } from "zod";

export const text = (meaning: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).max(500).optional().describe(meaning);

const textsSchema = z.strictObject({
  title: text("The name at the top of the page."),
  joiningHeading: text("The heading before the visitor has a place."),
  joiningMessage: text("The sentence under joiningHeading."),
  earlyHeading: text("The heading before a scheduled opening."),
  earlyMessage: text("The sentence under earlyHeading."),
  waitingHeading: text("The heading while the visitor waits."),
  waitingMessage: text("The sentence under waitingHeading."),
  calledHeading: text("The heading when the visitor is called."),
  calledMessage: text("The sentence under calledHeading."),
  pausedHeading: text("The heading while the room is paused."),
  pausedMessage: text("The sentence under pausedHeading."),
  lapsedHeading: text("The heading after a missed turn."),
  lapsedMessage: text("The sentence under lapsedHeading."),
  endedHeading: text("The heading after the room has ended."),
  endedMessage: text("The sentence under endedHeading."),
  cookiesHeading: text("The heading when cookies are blocked."),
  cookiesMessage: text("The sentence under cookiesHeading."),
  refusedHeading: text("The heading when the site could not take a form."),
  refusedMessage: text("The sentence under refusedHeading."),
  sentHeading: text("The heading when a form that waited comes a second time."),
  sentMessage: text("The sentence under sentHeading."),
  position: text("The label of the visitor's position."),
  countdown: text("The label of the countdown."),
  progress: text("The label of the progress bar, for screen readers."),
  eta: text("The label of the estimated wait."),
  etaSoon: text("A wait of under a minute."),
  etaRange: text("A longer wait, with {from} and {to}."),
  closingTab: text("What happens if the tab is closed, with {claimWindow}."),
  campaignClosed: text("Shown once the room's campaign has closed."),
  reconnecting: text("Shown while the page cannot reach the room."),
  needsScript: text("Shown without JavaScript when Turnstile is on."),
  join: text("The button that joins without JavaScript."),
  rejoin: text("The button that joins again."),
  reset: text("Shown after a reset, which puts everyone back in line."),
  formUnsent: text("Shown when the page answers a form."),
  formWhy: text("Why the form has to wait."),
  formKept: text("Shown when the page holds the form."),
  formTooLarge: text("Shown for a form with a file, or of over 512 KB."),
  formNotKept: text("Shown for a form from another site, or one held for over a day."),
  formManual: text("Shown with a form when JavaScript is off."),
  tooManyJoins: text("Shown when joinsPerAddress refuses a join."),
  checkFailed: text("Shown when the Turnstile check fails or cannot load."),
  cannotJoin: text("Shown when a join fails for any other reason."),
  send: text("The button that sends a form without JavaScript."),
  sendAgain: text("The button that sends a form a second time."),
  backToForm: text("The link back to a form."),
  uninvitedHeading: text("The heading when inviteOnly refuses a visitor."),
  uninvitedMessage: text("The sentence under uninvitedHeading."),
  inviteInvalid: text("Shown for an invite that is forged or damaged."),
  inviteExpired: text("Shown for an invite that has expired."),
  inviteEarly: text("Shown for an invite that is not valid yet."),
  inviteForeign: text("Shown for an invite to another room."),
  lane: text("Names the visitor's lane, with {lane}."),
  overflowLane: text("Shown in the overflow lane."),
  transfer: text("The control that shows the QR code."),
  transferHelp: text("The sentence beside the QR code."),
  transferLink: text("The link that the QR code holds."),
  transferExpired: text("Shown after a QR code that is too old."),
  toSite: text("The link to the home page, when the form's page is unknown."),
});

export type PageTexts = Required<z.output<typeof textsSchema>>;

const color = z
  .string()
  .regex(/^#(?:[0-9a-fA-F]{3}){1,2}$/, { error: 'expected a quoted colour, such as "#2f5bea"' })
  .optional();

function isWellFormedTag(tag: string): boolean {
  try {
    Intl.getCanonicalLocales(tag);
    return true;
  } catch {
    return false;
  }
}

const NEEDS_TAG = "expected a language tag, such as ja, pt-BR, zh-Hant or es-419";

/** The pattern refuses a name such as "japanese", which BCP 47's grammar would allow. */
export const language = z
  .string()
  .max(35, { error: NEEDS_TAG, abort: true })
  .regex(/^[A-Za-z]{2,3}(?:-[A-Za-z0-9]+)*$/, { error: NEEDS_TAG, abort: true })
  .refine(isWellFormedTag, { error: NEEDS_TAG });

export const roomPageSchema = z.strictObject({
  title: text("The name at the top of the page, in every language."),
  logo: z
    .string()
    .regex(/^(?!https?:).+\.(?:svg|png|webp|jpe?g)$/i, {
      error: "expected an SVG, PNG, WebP or JPEG file beside the config; the Worker serves it",
    })
    .optional()
    .describe("An image file of up to 256 KB, relative to the config file."),
  colors: z
    .strictObject({
      accent: color.describe("The colour of the progress bar and buttons."),
      background: color.describe("The colour behind the card."),
      darkAccent: color.describe("The accent in dark mode. Default: accent."),
      darkBackground: color.describe("The background in dark mode."),
    })
    .prefault({})
    .describe("The page's colours."),
  language: language.default("en").describe("Used when no language matches the visitor's."),
  texts: z
    .record(language, textsSchema)
    .default({})
    .describe(
      "Texts by language. Gaps are filled from the 15 built-in languages, or else in English.",
    ),
  template: z
    .string()
    .min(1)
    .optional()
    .describe("An HTML file of your own that holds {{line}}, relative to the config file."),
});
