import type { VNode } from "preact";
import { Form } from "../ui/form.tsx";
import { Failure } from "../ui/messages.tsx";

interface SignInProps {
  /** Why the last session ended, unless the person ended it. */
  why: string | null;
  signIn: (token: string) => Promise<void>;
}

export function SignIn({ why, signIn }: SignInProps): VNode {
  return (
    <main class="sign-in">
      <img src="console/icon.svg" alt="" width={48} height={48} />
      <h1>Sign in to Surgegate</h1>
      <div class="card">
        <Form action="Sign in" onSubmit={(field) => signIn(field("token").trim())}>
          <label>
            Token
            <input
              name="token"
              type="password"
              autocomplete="current-password"
              autofocus
              required
            />
          </label>
          <Failure message={why} />
        </Form>
      </div>
      <p class="soft">
        Use a token from <code>SURGEGATE_TOKENS</code>, or the one that <code>surgegate up</code>{" "}
        made. It stays in this tab until you close it or sign out.
      </p>
    </main>
  );
}
