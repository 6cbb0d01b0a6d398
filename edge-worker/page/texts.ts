import type { PageTexts } from "../../contracts/config/room-page.ts";
import type { PageSettings } from "../settings.ts";

const en: PageTexts = {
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
};

const ja: PageTexts = {
  title: "待合室",
  joiningHeading: "ただいま混み合っています",
  joiningMessage: "お越しいただいた順に、少しずつご案内しています。",
  earlyHeading: "開始までお待ちください",
  earlyMessage: "開始前にお並びの方の順番は、到着順ではなく抽選で決まります。",
  waitingHeading: "順番にご案内しています",
  waitingMessage: "順番になると、自動でページが切り替わります。",
  calledHeading: "お待たせしました",
  calledMessage: "ただいまご案内しています。",
  pausedHeading: "ご案内を一時停止しています",
  pausedMessage: "順番はそのままです。再開までしばらくお待ちください。",
  lapsedHeading: "ご案内の期限が過ぎました",
  lapsedMessage: "恐れ入りますが、改めてお並びください。",
  endedHeading: "受付は終了しました",
  endedMessage: "お越しいただき、ありがとうございました。",
  cookiesHeading: "Cookieを有効にしてください",
  cookiesMessage:
    "順番の保持にCookieを使用します。このサイトのCookieを許可して、再読み込みしてください。",
  position: "あなたの順番",
  countdown: "開始まで",
  progress: "列の進み具合",
  eta: "待ち時間の目安",
  etaSoon: "1分以内",
  etaRange: "{from}〜{to}",
  closingTab:
    "再読み込みしても、タブを閉じても順番は変わりません。順番が来てから{claimWindow}以内に、同じブラウザでお戻りください。",
  campaignClosed: "キャンペーンは終了しました。これからのお買い物は特典の対象外です。",
  reconnecting: "再接続しています…",
  needsScript: "列に並ぶには、JavaScriptを有効にしてください。",
  join: "列に並ぶ",
  rejoin: "もう一度並ぶ",
};

const BUILT_IN = new Map(Object.entries({ en, ja }));

export function languagesOf(page: PageSettings): string[] {
  return [...Object.keys(page.texts), ...BUILT_IN.keys()];
}

export function textsIn(language: string, page: PageSettings): PageTexts {
  const builtIn = BUILT_IN.get(language.replace(/-.*/, "")) ?? en;
  return { ...builtIn, title: page.title ?? builtIn.title, ...page.texts[language] };
}
