// Declares the routes of sign-in for the OpenAPI file. `api.ts` answers them.
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { answers, jsonBody } from "../../service/http/api.ts";

export const PROVIDER_ROUTE = createRoute({
  method: "get",
  path: "/v1/sign-in",
  operationId: "getSignInProvider",
  summary: "Whether people can sign in by OpenID Connect",
  security: [],
  responses: answers(
    "The provider's host, or null if only tokens sign in.",
    z.object({ provider: z.string().nullable() }).meta({ id: "SignInProvider" }),
  ),
});

export const START_ROUTE = createRoute({
  method: "post",
  path: "/v1/sign-in",
  operationId: "startSignIn",
  summary: "The console begins a sign-in",
  security: [],
  request: {
    body: jsonBody(
      z
        .strictObject({ page: z.url({ protocol: /^https?$/ }).max(1500) })
        .meta({ id: "SignInRequest" }),
    ),
  },
  responses: answers(
    "Where to send the browser.",
    z.object({ url: z.string() }).meta({ id: "SignInRedirect" }),
  ),
});

export const SIGN_OUT_ROUTE = createRoute({
  method: "post",
  path: "/v1/sign-out",
  operationId: "signOut",
  summary: "The console ends its session",
  security: [],
  responses: answers("The session has ended.", z.object({}).meta({ id: "SignedOut" })),
});
