// The admitter as a client of the provider. No other service asks for tokens, so none has the secret.
import * as openid from "openid-client";
import type { OidcConfig } from "../../contracts/config/console.ts";
import { clientOptions } from "../../service/identity/oidc.ts";
import type { ServiceContext } from "../../service/service.ts";

/** A secret is sent by HTTP Basic, unless the provider takes it only by POST. */
function authentication(
  server: openid.ServerMetadata,
  secret: string | undefined,
): openid.ClientAuth {
  if (secret === undefined) return openid.None();
  const methods = server.token_endpoint_auth_methods_supported;
  const takesBasic = methods?.includes("client_secret_basic") ?? true;
  return takesBasic ? openid.ClientSecretBasic(secret) : openid.ClientSecretPost(secret);
}

export async function providerClient(
  { auth, secrets }: ServiceContext,
  config: OidcConfig,
): Promise<openid.Configuration> {
  const server = await auth.oidc.serverMetadata(config);
  const secret = secrets.optional("SURGEGATE_OIDC_CLIENT_SECRET");
  const client = new openid.Configuration(
    server,
    config.clientId,
    undefined,
    authentication(server, secret),
  );
  const { timeout, execute } = clientOptions(config);
  client.timeout = timeout;
  for (const configure of execute ?? []) configure(client);
  return client;
}
