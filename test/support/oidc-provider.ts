// A real OpenID Connect provider on loopback: the certified oidc-provider package. Its login form is
// ours, because the package's own loads a font from the internet.
import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SignJWT } from "jose";
import { Provider } from "oidc-provider";
import { CookieJar } from "tough-cookie";
import { bind } from "../../service/http/listen.ts";

export const CLIENT_ID = "surgegate";
const ROLES = { sre: "operator", accounts: "finance", staff: "viewer" };

const LOGIN_FORM = `<!doctype html><title>Log in</title><link rel="icon" href="data:,">
  <form method="post"><label>Login <input name="login"></label>
  <button>Log in</button><button name="cancel" value="1">Cancel</button></form>`;

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

const testAccounts = () => ({
  first: { name: "First Clerk", email: "first@shop.example", groups: ["accounts", "staff"] },
  second: { name: "Second Clerk", email: "second@shop.example", groups: ["accounts"] },
  "first-again": { name: "Spare Account", email: "FIRST@shop.example", groups: ["accounts"] },
  oncall: { name: "On Call", email: "oncall@shop.example", groups: ["sre"] },
  guest: { name: "Guest", email: "guest@shop.example", groups: ["visitors"] },
});

async function interact(provider, request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET")
    return response.setHeader("content-type", "text/html").end(LOGIN_FORM);
  const form = new URLSearchParams(await text(request));
  if (form.has("cancel"))
    return provider.interactionFinished(request, response, { error: "access_denied" });
  const accountId = form.get("login");
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

/** It answers once `register` has been told where the console is. */
export async function startProvider() {
  const server = createServer();
  const issuer = `http://localhost:${await bind(server, { host: "127.0.0.1", port: 0 })}`;
  const accounts = testAccounts();

  function register(consoleUrl, { secret, ...settings } = {}) {
    const client = {
      client_id: CLIENT_ID,
      redirect_uris: [`${consoleUrl}/sign-in/callback`],
      grant_types: ["authorization_code", "refresh_token"],
      ...(secret ? { client_secret: secret } : { token_endpoint_auth_method: "none" }),
    };
    const provider = new Provider(issuer, {
      clients: [client],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["cookie-key-for-tests"] },
      claims: { openid: ["sub"], profile: ["name"], email: ["email"], groups: ["groups"] },
      features: { devInteractions: { enabled: false }, revocation: { enabled: true } },
      pkce: { required: () => true },
      ttl: {
        AccessToken: 600,
        IdToken: 600,
        RefreshToken: 86_400,
        Grant: 86_400,
        Session: 86_400,
        Interaction: 600,
      },
      findAccount: (_, sub) =>
        accounts[sub] && { accountId: sub, claims: () => ({ sub, ...accounts[sub] }) },
      ...settings,
    });
    const answer = provider.callback();
    server.on("request", (request, response) => {
      const isLogin = request.url.startsWith("/interaction/");
      if (isLogin) void interact(provider, request, response);
      else void answer(request, response);
    });
    return provider;
  }

  return {
    issuer,
    accounts,
    register,
    sign: (claims) =>
      new SignJWT({ iss: issuer, ...claims })
        .setProtectedHeader({ alg: "RS256" })
        .setExpirationTime("5m")
        .sign(privateKey),
    config: { oidc: { issuer, clientId: CLIENT_ID, roles: ROLES } },
    [Symbol.asyncDispose]: async () => server.close().closeAllConnections(),
  };
}

/** Goes through the whole sign-in without a browser, and gives a client with the cookies it got. */
export async function signInAs(consoleUrl, login) {
  const jar = new CookieJar();
  const visit = async (url, request = {}) => {
    const headers = { cookie: await jar.getCookieString(url), ...request.headers };
    const response = await fetch(url, { ...request, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) await jar.setCookie(cookie, url);
    return response;
  };
  const send = async (method, path, body, headers = { "surgegate-console": "1" }) => {
    const json = { "content-type": "application/json", ...headers };
    const response = await visit(consoleUrl + path, {
      method,
      headers: json,
      body: JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  };

  let { url } = (await send("POST", "/v1/sign-in", { page: `${consoleUrl}/` })).body;
  let callback;
  while (new URL(url).pathname !== "/") {
    if (url.includes("/sign-in/callback")) callback = url;
    const form = url.includes("/interaction/") && { method: "POST", body: `login=${login}` };
    const response = await visit(url, form || {});
    url = new URL(response.headers.get("location"), url).href;
  }
  return {
    landedAt: url,
    callback,
    cookie: await jar.getCookieString(consoleUrl),
    send,
    get: async (path) => (await send("GET", path)).body,
    post: (path, body) => send("POST", path, body),
  };
}
