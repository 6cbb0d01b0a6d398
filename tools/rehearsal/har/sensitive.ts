// Tells, mostly by its name, whether a recorded value belongs to one session or is a secret.

const CSRF_NAME =
  /csrf|xsrf|nonce|authenticity_token|verificationtoken|^_token$|^form_key$|^__viewstate/i;
const SECRET_NAME =
  /pass(?:word|wd|code|phrase)|(?:\b|_)(?:pass\d?|pwd|pin|otp|auth|key|code|sig|sid)$|secret|token|api.?key|authoriz|credential|session|signature|invite/i;
const CARD_NAME =
  /card.{0,2}(?:num|no\b)|cc.?num|(?:\b|_)(?:cvc|cvv|ccv|csc)|card.?(?:cv|code)|security.?code/i;
const CARD_NUMBER = /^[2-6](?:[ -]?\d){14,15}$/;
const JWT = /eyJ[\w-]+\.[\w-]+\./;
/** A link from an email, such as /password-reset/confirm/MQ/c9x2-07f3…, has its secret in the path. */
const SECRET_LINK = /reset|token|verif|invit|activat|magic|session/i;
const MIN_TOKEN_LENGTH = 16;

export function isCsrfName(name: string): boolean {
  return CSRF_NAME.test(name);
}

export function isCardDetail(name: string, value: string): boolean {
  return CARD_NAME.test(name) || CARD_NUMBER.test(value);
}

export function isSecret(name: string, value: string): boolean {
  return SECRET_NAME.test(name) || JWT.test(value);
}

/** For a body that could not be taken apart into named values. */
export function mayHoldSecret(text: string): boolean {
  return [CSRF_NAME, SECRET_NAME, CARD_NAME, JWT].some((pattern) => pattern.test(text));
}

export function isSecretSegment(pathBefore: string, segment: string): boolean {
  return JWT.test(segment) || (SECRET_LINK.test(pathBefore) && segment.length >= MIN_TOKEN_LENGTH);
}
