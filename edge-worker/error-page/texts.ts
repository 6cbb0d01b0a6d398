import type { Config } from "../../contracts/config/config.ts";
import type { ErrorTexts } from "../../contracts/config/error-page.ts";

const en: ErrorTexts = {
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
};

const ja: ErrorTexts = {
  busyHeading: "ただいま混み合っています",
  passRefusedHeading: "ご案内の状況を確認できませんでした",
  unavailableHeading: "サイトから応答がありません",
  invalidHeading: "このページは表示できません",
  retrying: "このままお待ちください。まもなく自動で再接続します。",
  checkAddress: "アドレスをご確認いただくか、トップページからやり直してください。",
  formNotSent:
    "入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。",
  formMaybeSent:
    "入力内容が届いたかどうかを確認できません。送信し直す前に、マイページやメールで手続きが完了していないかをご確認ください。",
  back: "前の画面に戻る",
  home: "トップページへ",
};

const BUILT_IN = new Map(Object.entries({ en, ja }));

type OwnTexts = Config["edge"]["errorTexts"];

export function errorTextsIn(language: string, own: OwnTexts): ErrorTexts {
  return { ...(BUILT_IN.get(language.replace(/-.*/, "")) ?? en), ...own[language] };
}

/**
 * The languages that the page has texts in. The first is for visitors who accept none of them: the
 * language of the first room's waiting page, or else English.
 */
export function errorLanguages(own: OwnTexts, roomLanguage = "en"): [string, ...string[]] {
  const offered = new Set([...Object.keys(own), ...BUILT_IN.keys()]);
  const fallback = [roomLanguage, roomLanguage.replace(/-.*/, "")].find((it) => offered.has(it));
  offered.delete(fallback ?? "en");
  return [fallback ?? "en", ...offered];
}
