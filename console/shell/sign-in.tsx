import type { VNode } from "preact";
import { goToProvider } from "../api/sign-in.ts";
import { Form } from "../ui/form.tsx";
import { Failure } from "../ui/messages.tsx";

interface SignInProps {
  /** The host of the OpenID Connect provider, if the config names one. */
  provider: string | null;
  /** Why the last session ended, unless the person ended it. */
  why: string | null;
  signIn: (token: string) => Promise<void>;
}

function TokenForm({ provider, why, signIn }: SignInProps): VNode {
  return (
    <Form action="Sign in" onSubmit={(field) => signIn(field("token").trim())}>
      <label>
        Token
        <input
          name="token"
          type="password"
          autocomplete="current-password"
          autofocus={provider === null}
          required
        />
      </label>
      <p class="soft">
        Use a token from <code>SURGEGATE_TOKENS</code>, or the one that <code>surgegate up</code>{" "}
        made. It stays in this tab until you close it or sign out.
      </p>
      <Failure message={why} />
    </Form>
  );
}

export function SignIn(props: SignInProps): VNode {
  const { provider, why } = props;
  return (
    <main class="sign-in">
      <img src="console/icon.svg" alt="" width={48} height={48} />
      <h1>Sign in to Surgegate</h1>
      <div class="card">
        {provider === null ? (
          <TokenForm {...props} />
        ) : (
          <>
            <Form action="Sign in with your account" onSubmit={goToProvider}>
              <p class="soft">You will be sent to {provider}, and then back here.</p>
              <Failure message={why} />
            </Form>
            <details>
              <summary>Other ways to sign in</summary>
              <TokenForm {...props} why={null} />
            </details>
          </>
        )}
      </div>
    </main>
  );
}
