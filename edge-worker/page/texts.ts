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
  toSite: "Go to the site",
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
  refusedHeading: "ただいま混み合っています",
  refusedMessage: "フォームを受け付けられませんでした。",
  sentHeading: "このフォームは送信済みです",
  sentMessage: "二重送信を防ぎました。繰り返す場合のみ、もう一度送信してください。",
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
  reset: "列がリセットされたため、新しい順番をお取りしています。並び直す必要はありません。",
  formUnsent: "フォームはまだ送信されていません。",
  formWhy: "ご利用時間が過ぎたか、入力中に混雑が始まりました。",
  formKept: "入力内容は保持しています。このタブを開いたままお待ちください。",
  formTooLarge: "ファイルや大きなフォームは保持できません。戻って送信し直してください。",
  formNotKept: "安全のため、自動では送信できません。戻って送信し直してください。",
  formManual:
    "JavaScriptが無効のため、自動では進めません。順番になりましたら、こちらからお進みください。",
  tooManyJoins:
    "お使いのネットワークからのアクセスが多いため、まだ列に並べていません。少々お待ちください。",
  checkFailed:
    "セキュリティ確認ができず、まだ列に並べていません。続く場合は、広告ブロックを無効にしてください。",
  cannotJoin: "システムの不具合により、まだ列に並べていません。少々お待ちください。",
  send: "フォームを送信",
  sendAgain: "もう一度送信",
  backToForm: "フォームに戻る",
  toSite: "サイトへ進む",
};

const BUILT_IN = new Map(Object.entries({ en, ja }));

export function languagesOf(page: PageSettings): string[] {
  return [...Object.keys(page.texts), ...BUILT_IN.keys()];
}

export function textsIn(language: string, page: PageSettings): PageTexts {
  const builtIn = BUILT_IN.get(language.replace(/-.*/, "")) ?? en;
  return { ...builtIn, title: page.title ?? builtIn.title, ...page.texts[language] };
}
