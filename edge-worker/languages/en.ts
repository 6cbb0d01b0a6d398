import type { Translation } from "./translation.ts";

export const en: Translation = {
  page: {
    title: "Waiting room",
    joiningHeading: "It’s busy right now",
    joiningMessage: "We’re letting people in a few at a time, in the order they arrive.",
    earlyHeading: "You’re early",
    earlyMessage:
      "When we open, everyone already in line gets a random place. Coming sooner makes no difference.",
    waitingHeading: "You’re in line",
    waitingMessage: "We’ll take you in as soon as it’s your turn.",
    calledHeading: "It’s your turn",
    calledMessage: "We’re taking you in now.",
    pausedHeading: "The line is paused",
    pausedMessage: "Nobody loses their place. We’ll carry on as soon as we can.",
    lapsedHeading: "Your turn has passed",
    lapsedMessage: "We couldn’t hold your place any longer. You’re welcome to join again.",
    endedHeading: "This event has ended",
    endedMessage: "Nobody else is being let in. Thank you for coming.",
    cookiesHeading: "Please allow cookies",
    cookiesMessage:
      "A cookie keeps your place in line. Allow cookies for this site, then reload the page.",
    refusedHeading: "It’s busy right now",
    refusedMessage: "The site couldn’t take your form just now.",
    sentHeading: "This form has been sent",
    sentMessage: "We haven’t sent it a second time. Send it again only if you mean to repeat it.",
    position: "Your place in line",
    countdown: "Opens in",
    progress: "Progress through the line",
    eta: "Estimated wait",
    etaSoon: "Under a minute",
    etaRange: "{from} – {to}",
    closingTab:
      "You can reload or close this tab and keep your place. When your turn comes, you have {claimWindow} to come back in this browser.",
    campaignClosed: "The promotion has ended, so purchases no longer earn its rewards.",
    reconnecting: "Reconnecting…",
    needsScript: "Please turn on JavaScript to join the line.",
    join: "Join the line",
    rejoin: "Join again",
    reset:
      "The line was restarted, so we’re giving everyone a new place. You don’t need to join again.",
    formUnsent: "Your form has not been sent yet.",
    formWhy: "Your time on the site ran out, or a line formed while you filled it in.",
    formKept: "Keep this tab open, and we’ll send it for you.",
    formTooLarge:
      "We can’t keep a file or a very large form, so you’ll need to go back and send it again.",
    formNotKept:
      "For your safety we can’t send it for you, so you’ll need to go back and send it again.",
    formManual:
      "Without JavaScript this page can’t go on by itself. When it’s your turn, carry on from here.",
    tooManyJoins:
      "Too many people are joining from your network, so you’re not in line yet. Please wait a moment.",
    checkFailed:
      "The security check didn’t succeed, so you’re not in line yet. If this lasts, turn off content blockers.",
    cannotJoin: "A problem on our side keeps you from joining the line. Please wait a moment.",
    send: "Send the form",
    sendAgain: "Send it again",
    backToForm: "Back to the form",
    uninvitedHeading: "This event is by invitation",
    uninvitedMessage: "If you were invited, please open the link in your invitation.",
    inviteInvalid: "Your invitation is not valid. Check that you opened the whole link.",
    inviteExpired: "Your invitation has expired.",
    inviteEarly: "Your invitation is not valid yet. Please open its link again later.",
    inviteForeign: "Your invitation is for a different event.",
    lane: "Lane: {lane}",
    overflowLane: "Many people are joining from your network, so your wait may be longer.",
    transfer: "Continue on another device",
    transferHelp: "Scan this code within 10 minutes. Anyone who has it shares your place.",
    transferLink: "Link to your place",
    transferExpired: "That code has expired. Show a new one on your first device.",
    toSite: "Go to the site",
  },
  error: {
    busyHeading: "It’s very busy right now",
    passRefusedHeading: "We couldn’t confirm your turn",
    unavailableHeading: "The site isn’t answering",
    invalidHeading: "We can’t open this page",
    retrying: "Please keep this page open. It will try again by itself in a moment.",
    checkAddress: "Please check the address, or start again from the home page.",
    formNotSent:
      "Your form was not sent. In a moment, reload this page to send it again, or go back to the form.",
    formMaybeSent:
      "We can’t tell whether your form arrived. Before you send it again, check whether it went through, for example in your account or your email.",
    back: "Go back",
    home: "Home page",
  },
};
